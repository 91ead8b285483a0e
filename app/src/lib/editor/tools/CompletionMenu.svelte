<script lang="ts">
  import type { Page } from '../page.svelte'
  import ChoiceList from './ChoiceList.svelte'
  import { beside } from './floating'

  let { page }: { page: Page } = $props()
  const { trigger, choices } = $derived(page.completion)

  function closeOutside({ target }: Event): void {
    if (target !== page.editor.view.dom) page.completion.trigger = undefined
  }
</script>

<svelte:document onfocusin={closeOutside} />

{#if trigger && choices.all.length > 0}
  <div class="over-text" {@attach beside(page, () => trigger, 'bottom-start')}>
    <ChoiceList {choices} label={trigger.sign === '/' ? 'Insert' : 'Notes'} owner={page.editor.view.dom} />
  </div>
{/if}
