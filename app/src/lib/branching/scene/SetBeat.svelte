<script lang="ts">
  import { variableKey } from '@inkwarden/protocol/rules'
  import { getProject } from '../../project/project.svelte'
  import Picker from '../../views/fields/Picker.svelte'
  import VariableDialog from '../library/VariableDialog.svelte'
  import { exampleFor, kindLabels } from '../library/variables'
  import { getEditing } from './editing'
  import ExpressionField from './ExpressionField.svelte'
  import { variablesFor, type Beat } from './parts'

  let { beat, onenter }: { beat: Beat; onenter: () => void } = $props()
  const project = getProject()
  const editing = getEditing()
  const known = $derived(variablesFor(project.story, beat.scene))
  const variable = $derived(known.find(({ name }) => variableKey(name) === variableKey(beat.variable ?? '')))
  let declaring: { name: string; done: (name: string | undefined) => void } | undefined = $state.raw()

  function choose(name: string | undefined): void {
    editing.drafts.edit(beat, { variable: name })
    editing.focus(beat.id)
  }

  function press(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || event.isComposing || editing.readonly) return
    event.preventDefault()
    onenter()
  }

  const declare = (name: string) => new Promise<string | undefined>((done) => (declaring = { name, done }))
</script>

<ExpressionField
  part={beat}
  aria-label="Value"
  placeholder={variable && exampleFor(variable)}
  data-main={beat.variable ? '' : undefined}
  onkeydown={press}
>
  <span class="hint">Set</span>
  <div>
    <Picker
      aria-label="Variable"
      required
      readonly={editing.readonly}
      value={beat.variable ? { id: beat.variable, label: beat.variable } : undefined}
      picks={() => known.map(({ name, kind }) => ({ id: name, label: name, hint: kindLabels[kind] }))}
      makers={[{ noun: 'variable', make: declare }]}
      onchoose={choose}
    />
  </div>
  <span class="hint">to</span>
</ExpressionField>

{#if declaring}
  <VariableDialog
    name={declaring.name}
    onclose={(made) => (declaring?.done(made), (declaring = undefined))}
  />
{/if}

<style>
  div {
    flex: 0 1 38%;
    font-family: var(--font-mono);
  }
</style>
