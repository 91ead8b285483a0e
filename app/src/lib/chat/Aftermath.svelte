<!-- @component What an undo or a redo had to leave, and the continuity findings that it brought about. -->
<script lang="ts">
  import type { UndoReport } from '@inkwarden/protocol'
  import { Notice } from '../ui'
  import Findings from './Findings.svelte'

  let { report }: { report: UndoReport | undefined } = $props()
</script>

{#if report?.left.length}
  <Notice tone="warning">
    {#each report.left as sentence, index (index)}<p>{sentence}</p>{/each}
  </Notice>
{/if}
<Findings findings={report?.findings ?? []} />
