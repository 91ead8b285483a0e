<script lang="ts">
  import { compile, firstValueOf, variablesUsedBy, type RecordOf } from '@inkwarden/protocol'
  import { literalOf, variableKey } from '@inkwarden/protocol/rules'
  import Plus from '@lucide/svelte/icons/plus'
  import { getProject } from '../../project/project.svelte'
  import { Button } from '../../ui'
  import { byName } from '../../views/names'
  import { count } from '../../wording'
  import Findings from '../Findings.svelte'
  import VariableDialog from './VariableDialog.svelte'
  import { kindLabels } from './variables'

  const project = getProject()
  const { story } = $derived(project)
  const variables = $derived(story.all('variable').toSorted((a, b) => byName(a.name, b.name)))
  const uses = $derived(
    [...story.all('beat'), ...story.all('edge')].flatMap((part) => [...new Set(variablesUsedBy(part))]),
  )
  const findings = $derived(
    compile(story).findings.filter(
      ({ record, rule }) => rule === 'unknown-variable' || story.find('variable', record),
    ),
  )
  let editing: { variable?: RecordOf<'variable'> } | undefined = $state.raw()
</script>

{#if variables.length > 0}
  <ul class="plain-list">
    {#each variables as variable (variable.id)}
      {const key = $derived(variableKey(variable.name))}
      {const used = $derived(uses.filter((use) => use === key).length)}
      <li>
        <button
          disabled={!project.may('record.update', variable.chapter)}
          onclick={() => (editing = { variable })}
        >
          <code class="truncate">{variable.name}</code>
          <span class="hint">{used > 0 ? count(used, 'use') : 'Not used'}</span>
          <span class="hint about">
            {variable.choices ? `One of ${variable.choices.join(', ')}` : kindLabels[variable.kind]} · starts as
            {literalOf(variable.initial ?? firstValueOf(variable))}
            {#if variable.chapter}· only in {story.findNote(variable.chapter)?.title}{/if}
          </span>
        </button>
      </li>
    {/each}
  </ul>
{:else}
  <p class="hint">
    None yet. A variable remembers what the reader did: a beat sets it, and a condition reads it.
  </p>
{/if}
{#if findings.length > 0}<Findings {findings} />{/if}
{#if project.may('record.create')}
  <div><Button size="sm" icon={Plus} onclick={() => (editing = {})}>Add a variable</Button></div>
{/if}
{#if editing}<VariableDialog {...editing} onclose={() => (editing = undefined)} />{/if}

<style>
  ul {
    margin-inline: calc(-1 * var(--space-2));
  }

  button {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    width: 100%;
    padding: var(--space-2);
    border-radius: var(--radius);
    text-align: left;
  }

  button:disabled {
    cursor: default;
  }

  button:enabled:hover {
    background: var(--hover);
  }

  .about {
    grid-column: 1 / -1;
    overflow-wrap: anywhere;
  }
</style>
