<!-- @component The projects and the mode that an outside client is given. -->
<script lang="ts">
  import {
    connectionModes,
    outsideAutoWarning,
    type ConnectionScope,
    type ProjectSummary,
  } from '@inkwarden/protocol'
  import { modes } from '@inkwarden/protocol/rules'
  import { capital } from '../wording'
  import { editable } from './scope'

  let { projects, scope = $bindable() }: { projects: ProjectSummary[]; scope: ConnectionScope } = $props()
  const id = $props.id()
</script>

<fieldset>
  <legend>Projects</legend>
  <div class="choices">
    {#each editable(projects) as project (project.id)}
      <label><input type="checkbox" value={project.id} bind:group={scope.projectIds} />{project.title}</label>
    {:else}
      <p class="hint">You cannot edit any project yet. Create one, or ask an owner for the editor role.</p>
    {/each}
  </div>
  <p class="hint">It works in a project only while AI is on in that project’s settings.</p>
</fieldset>

<fieldset>
  <legend>Mode</legend>
  <div class="choices">
    {#each modes as mode (mode)}
      <label>
        <input type="radio" name={id} value={mode} bind:group={scope.mode} />
        <span><strong>{capital(mode)}</strong> <span class="hint">{connectionModes[mode]}</span></span>
      </label>
    {/each}
  </div>
  <p class={['hint', { warning: scope.mode === 'auto' }]}>{outsideAutoWarning}</p>
</fieldset>

<style>
  legend {
    color: var(--ink-soft);
    font-size: var(--text-sm);
    font-weight: 500;
  }

  .choices {
    max-height: 17rem;
    margin-block: var(--space-2);
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--raised);
    overflow-y: auto;
  }

  .choices > * {
    display: flex;
    gap: var(--space-3);
    padding: var(--space-2) var(--space-3);
    overflow-wrap: anywhere;
  }

  label {
    cursor: pointer;
  }

  label + label {
    border-top: 1px solid var(--line);
  }

  label:has(:checked) {
    background: var(--accent-soft);
  }

  input {
    flex: none;
    height: 1lh;
    margin: 0;
  }

  strong {
    display: block;
    font-weight: 500;
  }

  label .hint {
    color: var(--ink-soft);
  }

  .warning {
    color: var(--warning);
  }
</style>
