<script lang="ts">
  import type { Page } from '../page.svelte'
  import ChoiceList from './ChoiceList.svelte'
  import { beside } from './floating'

  let { page }: { page: Page } = $props()
  const link = $derived(page.link)
  let form: HTMLElement
  let input: HTMLInputElement | undefined = $state()

  $effect(() => {
    input?.focus({ preventScroll: true })
    input?.select()
  })

  function onkeydown(event: KeyboardEvent): void {
    if (event.key === 'Escape' && !event.isComposing) {
      page.editor.view.focus()
      link.close()
    } else if (!link.choices.press(event)) return
    event.preventDefault()
  }

  function closeOutside({ target }: Event): void {
    if (!form.contains(target as Node)) link.close()
  }
</script>

<svelte:document onpointerdown={closeOutside} />

<div
  bind:this={form}
  class="over-text stack"
  {@attach beside(page, () => link.spotlight.spanIn(page.editor.state), 'bottom-start')}
>
  <input
    bind:this={input}
    bind:value={link.typed}
    aria-label="Link to"
    placeholder="A web address, or a note’s title"
    autocomplete="off"
    spellcheck="false"
    {onkeydown}
  />
  {#if input && link.choices.all.length > 0}
    <ChoiceList choices={link.choices} label="Links" owner={input} />
  {/if}
</div>

<style>
  div {
    --gap: var(--space-1);
  }

  input {
    width: 19rem;
    max-width: 100%;
  }
</style>
