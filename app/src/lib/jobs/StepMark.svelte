<script lang="ts">
  import type { StepState } from '@inkwarden/protocol'
  import Circle from '@lucide/svelte/icons/circle'
  import CircleAlert from '@lucide/svelte/icons/circle-alert'
  import CircleCheck from '@lucide/svelte/icons/circle-check'
  import CircleDot from '@lucide/svelte/icons/circle-dot'
  import CircleStop from '@lucide/svelte/icons/circle-stop'
  import Undo from '@lucide/svelte/icons/undo-2'

  let { state }: { state: StepState | 'undone' } = $props()

  const looks = {
    pending: { label: 'To do', icon: Circle },
    running: { label: 'Under way', icon: CircleDot },
    done: { label: 'Done', icon: CircleCheck },
    failed: { label: 'Failed', icon: CircleAlert },
    stopped: { label: 'Stopped', icon: CircleStop },
    undone: { label: 'Taken back', icon: Undo },
  }
  const { label, icon: Glyph } = $derived(looks[state])
</script>

<span class={state} role="img" aria-label={label} title={label}><Glyph size={15} /></span>

<style>
  span {
    display: grid;
    flex: none;
    place-items: center;
    height: 1lh;
    color: var(--ink-faint);
  }

  .running {
    color: var(--ai);
  }

  .done {
    color: var(--success);
  }

  .failed {
    color: var(--danger);
  }
</style>
