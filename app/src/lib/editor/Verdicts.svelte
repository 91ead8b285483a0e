<script lang="ts">
  import Check from '@lucide/svelte/icons/check'
  import X from '@lucide/svelte/icons/x'
  import { Button, toastError } from '../ui'
  import type { Page } from './page.svelte'
  import type { PendingSuggestion } from './prose/suggestions'
  import type { Decision } from './review.svelte'
  import { shortcuts } from './shortcut-list'
  import { showKeys } from '../palette/keys'

  interface Props {
    page: Page
    suggestions: PendingSuggestion[]
    /** Labels the buttons for all of a note's suggestions. */
    all?: boolean
    /** The keys that decide act on these suggestions, so the buttons name them. */
    keys?: boolean
    /** Called on a press. These buttons go when their suggestions do, so the focus needs somewhere to go. */
    onpress: () => void
  }

  let { page, suggestions, all = false, keys = false, onpress }: Props = $props()
  let deciding: Decision | undefined = $state()

  async function decide(decision: Decision): Promise<void> {
    if (deciding) return
    deciding = decision
    const resolving = page.review.resolve(decision, suggestions)
    onpress()
    await resolving.catch(toastError)
    deciding = undefined
  }

  const variant = $derived(all ? 'secondary' : 'ghost')
</script>

{#if page.review.mayResolve}
  <div class={['verdicts', { all }]}>
    <Button
      size="sm"
      {variant}
      icon={all ? undefined : X}
      title={keys ? showKeys(shortcuts.reject.keys) : undefined}
      busy={deciding === 'reject'}
      onclick={() => decide('reject')}
    >
      {all ? 'Reject all' : 'Reject'}
    </Button>
    <Button
      size="sm"
      {variant}
      icon={all ? undefined : Check}
      title={keys ? showKeys(shortcuts.accept.keys) : undefined}
      busy={deciding === 'accept'}
      onclick={() => decide('accept')}
    >
      {all ? 'Accept all' : 'Accept'}
    </Button>
  </div>
{/if}

<style>
  .verdicts {
    display: flex;
    margin-inline-start: auto;
  }

  .all {
    gap: var(--space-2);
  }
</style>
