<!-- @component Turns mentions into links, for someone who may edit the text that holds them. -->
<script lang="ts">
  import { tick } from 'svelte'
  import { getProject } from '../project/project.svelte'
  import { Button } from '../ui'
  import { link, type Linking } from './linking'

  interface Props {
    linking: Linking
    text: 'Link' | 'Link all'
    /** Completes the button's name, such as `mentions of Ada`. */
    what: string
    /** Fetches the list that the button is in again. */
    refresh: () => Promise<void>
  }

  let { linking, text, what, refresh }: Props = $props()
  const project = getProject()
  let busy = $state(false)

  async function run({ currentTarget: button }: { currentTarget: HTMLElement }): Promise<void> {
    const section = button.closest<HTMLElement>('[tabindex="-1"]')
    const buttons = (): HTMLElement[] => [...(section?.querySelectorAll<HTMLElement>('[data-link]') ?? [])]
    const index = buttons().indexOf(button)
    busy = true
    await link(project, linking)
    await refresh()
    busy = false
    await tick()
    // The button goes with its mention. The keyboard carries on from the one that takes its place.
    if (document.activeElement === document.body)
      (buttons()[index] ?? section)?.focus({ preventScroll: true })
  }
</script>

{#if project.may('text.link', linking.note)}
  <Button
    size="sm"
    variant={linking.note ? 'ghost' : 'secondary'}
    data-link
    aria-label="{text} {what}"
    {busy}
    onclick={run}
  >
    {text}
  </Button>
{/if}
