<!-- @component A finding, shown in the scene that it is about. -->
<script lang="ts">
  import type { ScriptFinding } from '@inkwarden/protocol'
  import type { Snippet } from 'svelte'
  import FindingMark from '../FindingMark.svelte'

  interface Props extends Pick<ScriptFinding, 'level' | 'message'> {
    id?: string
    children?: Snippet
  }

  let { id, level, message, children }: Props = $props()
</script>

<p {id} class={['row', level]}><FindingMark {level} /><span>{message} {@render children?.()}</span></p>

<style>
  p {
    align-items: start;
    gap: 0.375rem;
    color: var(--warning);
    font-size: var(--text-xs);
    overflow-wrap: anywhere;
  }

  .error {
    color: var(--danger);
  }
</style>
