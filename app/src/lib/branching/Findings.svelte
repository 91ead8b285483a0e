<!-- @component What the compiler has found. Each finding leads to its place. -->
<script lang="ts">
  import type { ScriptFinding } from '@inkwarden/protocol'
  import { getProject } from '../project/project.svelte'
  import Some from '../continuity/Some.svelte'
  import FindingMark from './FindingMark.svelte'
  import { Workshop } from './workshop.svelte'

  let { findings }: { findings: readonly ScriptFinding[] } = $props()
  const project = getProject()

  function go({ scene, record, rule }: ScriptFinding): void {
    const target = rule === 'no-entry' ? project.story.referringTo(record, 'graphScene')[0]?.id : scene
    if (target) void Workshop.of(project).show({ scene: target, record })
    else void project.openView('library', { where: 'tab' })
  }
</script>

<Some items={findings} key={(finding) => String(findings.indexOf(finding))} first={8}>
  {#snippet row(finding)}
    <button class="row" onclick={() => go(finding)}>
      <FindingMark level={finding.level} />{finding.message}
    </button>
  {/snippet}
</Some>

<style>
  button {
    align-items: start;
    width: 100%;
    padding: var(--space-2);
    border-radius: var(--radius);
    font-size: var(--text-sm);
    overflow-wrap: anywhere;
    text-align: left;
  }

  button:hover {
    background: var(--hover);
  }
</style>
