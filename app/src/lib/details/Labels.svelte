<!-- @component A note's tags or aliases, as chips. -->
<script lang="ts">
  import { limits, type Note } from '@inkwarden/protocol'
  import { getNoteActions } from '../binder/note-actions.svelte'
  import { getProject } from '../project/project.svelte'
  import { Field } from '../ui'
  import { capital } from '../wording'
  import Chips from './Chips.svelte'

  let { note, field, placeholder }: { note: Note; field: 'tags' | 'aliases'; placeholder: string } = $props()
  const project = getProject()
  const actions = getNoteActions()
  const editable = $derived(project.may('note.update', note.id))
  let typed = $state('')

  function change(edit: (labels: string[]) => string[]): Promise<boolean> {
    const name = field
    return actions.update(note.id, (current) => ({ [name]: edit(current[name]) }))
  }

  async function add(): Promise<void> {
    const label = typed.trim()
    typed = ''
    if (label && !(await change((labels) => [...new Set([...labels, label])]))) typed ||= label
  }
</script>

<Field label={capital(field)}>
  {#snippet children(control)}
    <Chips
      {editable}
      chips={[...new Set(note[field])].map((label) => ({ id: label, label }))}
      onremove={(label) => change((labels) => labels.filter((other) => other !== label))}
    >
      <input
        {...control}
        bind:value={typed}
        placeholder={editable ? placeholder : note[field].length > 0 ? '' : 'None'}
        readonly={!editable}
        maxlength={limits.title}
        enterkeyhint="enter"
        onkeydown={({ key, isComposing }) => key === 'Enter' && !isComposing && add()}
        onblur={add}
      />
    </Chips>
  {/snippet}
</Field>
