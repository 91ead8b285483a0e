<!-- @component The findings of a check, by level. -->
<script lang="ts">
  import {
    continuityRules,
    findingLevels,
    type ContinuityReport,
    type Finding,
    type FindingLevel,
  } from '@inkwarden/protocol'
  import Info from '@lucide/svelte/icons/info'
  import OctagonAlert from '@lucide/svelte/icons/octagon-alert'
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert'
  import { getProject } from '../project/project.svelte'
  import type { Icon } from '../ui'
  import RecordDialog from '../views/fields/RecordDialog.svelte'
  import { getLens } from '../views/lens.svelte'
  import { count } from '../wording'
  import NoteLink from './NoteLink.svelte'
  import Some from './Some.svelte'

  let { report }: { report: ContinuityReport } = $props()
  const project = getProject()
  const lens = getLens()
  const icons: Record<FindingLevel, Icon> = {
    contradiction: OctagonAlert,
    warning: TriangleAlert,
    note: Info,
  }
  let editing: { of: 'setup' | 'thread' | 'event'; record: { id: string } } | undefined = $state.raw()

  const editable = ({ records }: Finding) =>
    (['setup', 'thread', 'event'] as const).flatMap((of) =>
      records.flatMap((id) =>
        project.may('record.update') && lens.story.find(of, id) ? { of, record: { id } } : [],
      ),
    )
</script>

{#each findingLevels as level (level)}
  {const findings = $derived(report.findings.filter((finding) => finding.level === level))}
  {const Glyph = icons[level]}
  {#if findings.length > 0}
    <section class={level} aria-label={count(findings.length, level)}>
      <h2 class="row"><Glyph size={16} />{count(findings.length, level)}</h2>
      <Some items={findings} key={({ key }) => key} first={25}>
        {#snippet row(finding)}
          <div class="finding">
            <h3>{continuityRules[finding.rule].title}</h3>
            <p>{finding.message}</p>
            <div class="row">
              {#each finding.notes as noteId (noteId)}<NoteLink {noteId} />{/each}
              {#each editable(finding) as each (each.record.id)}
                <button type="button" onclick={() => (editing = each)}>Edit the {each.of}</button>
              {/each}
            </div>
          </div>
        {/snippet}
      </Some>
      {#each report.cutShort.filter((rule) => continuityRules[rule].level === level) as rule (rule)}
        <p class="hint">
          “{continuityRules[rule].title}” found more than can be listed. Put these right to see the rest.
        </p>
      {/each}
    </section>
  {/if}
{/each}

{#if editing}<RecordDialog {...editing} onclose={() => (editing = undefined)} />{/if}

<style>
  .contradiction {
    --tone: var(--danger);
  }

  .warning {
    --tone: var(--warning);
  }

  .note {
    --tone: var(--ink-soft);
  }

  h2 {
    margin-bottom: var(--space-2);
    color: var(--tone);
  }

  .finding {
    padding-block: var(--space-3);
    border-top: 1px solid var(--line);
  }

  h3 {
    color: var(--ink-faint);
    font-size: var(--text-sm);
    font-weight: 500;
  }

  .finding p {
    margin-block: var(--space-1);
    font: var(--text-lg) / 1.5 var(--font-book);
    overflow-wrap: anywhere;
  }

  .finding .row {
    flex-wrap: wrap;
    gap: 0 var(--space-4);
    font-size: var(--text-sm);
  }

  button {
    min-height: 1.5rem;
    color: var(--accent);
  }

  button:hover {
    text-decoration: underline;
    text-underline-offset: 0.15em;
  }
</style>
