<!-- @component An edge's condition or a beat's value. It is checked at each key, and offers the variables' names. -->
<script lang="ts">
  import { compile, limits, VariableName } from '@inkwarden/protocol'
  import { variableKey } from '@inkwarden/protocol/rules'
  import type { Snippet } from 'svelte'
  import type { HTMLInputAttributes } from 'svelte/elements'
  import { getProject } from '../../project/project.svelte'
  import VariableDialog from '../library/VariableDialog.svelte'
  import { getEditing } from './editing'
  import { isGarbled, mistakeIn, sceneOf, sourceOf, variablesFor, type Part } from './parts'
  import Problem from './Problem.svelte'

  interface Props extends Omit<HTMLInputAttributes, 'part'> {
    part: Part
    /** What stands in front of it on its line. */
    children: Snippet
  }

  let { part, children, ...rest }: Props = $props()
  const project = getProject()
  const editing = getEditing()
  const id = $props.id()
  let focused = $state(false)
  let declaring: string | undefined = $state()

  const source = $derived(sourceOf(part))
  const mistake = $derived(mistakeIn(project.story, part))
  const culprit = $derived(mistake ? source.slice(mistake.start, mistake.end) : '')
  const garbled = $derived(isGarbled(part))
  const unknown = $derived(
    !garbled &&
      VariableName.safeParse(culprit).success &&
      !compile(project.story).variables.has(variableKey(culprit)),
  )
  /** The text so far, with its last word finished in each way. */
  const completions = $derived.by(() => {
    const word = source.split(/[^\p{L}\p{M}\p{N}_]/u).at(-1) ?? ''
    if (!focused || (source && !word)) return []
    return variablesFor(project.story, sceneOf(part))
      .filter(({ name }) => name.length > word.length && variableKey(name).startsWith(variableKey(word)))
      .map(({ name }) => source.slice(0, source.length - word.length) + name)
  })

  const type = (text: string): void =>
    editing.drafts.edit(part, part.type === 'beat' ? { value: text } : { condition: text })
</script>

<div class="row">
  {@render children()}
  <input
    {...rest}
    list="{id}-names"
    maxlength={limits.expressionCharacters}
    autocomplete="off"
    autocapitalize="off"
    spellcheck="false"
    readonly={editing.readonly}
    aria-invalid={mistake !== undefined || undefined}
    aria-describedby="{id}-mistake"
    bind:focused
    bind:value={() => source, type}
  />
</div>
<datalist id="{id}-names">
  {#each completions as value (value)}<option {value}></option>{/each}
</datalist>
<div id="{id}-mistake" class="mistake" aria-live="polite">
  {#if mistake}
    <Problem level="error" message="{garbled ? 'Not saved yet. ' : ''}{mistake.message}">
      {#if unknown && !editing.readonly}
        <button onclick={() => (declaring = culprit)}>Create it</button>
      {:else if culprit && culprit !== source.trim()}
        <code>{source.slice(0, mistake.start)}<mark>{culprit}</mark>{source.slice(mistake.end)}</code>
      {/if}
    </Problem>
  {/if}
</div>
{#if declaring}<VariableDialog name={declaring} onclose={() => (declaring = undefined)} />{/if}

<style>
  input {
    flex: 1;
    font-family: var(--font-mono);
  }

  input[aria-invalid] {
    border-color: var(--danger);
  }

  input::-webkit-calendar-picker-indicator {
    display: none !important;
  }

  button {
    min-height: 1.5rem;
    margin-block: -0.25rem;
    color: var(--accent);
    text-decoration: underline;
  }

  code {
    display: block;
    color: var(--ink-soft);
  }

  mark {
    background: var(--danger-soft);
    color: var(--danger);
    text-decoration: underline wavy;
  }
</style>
