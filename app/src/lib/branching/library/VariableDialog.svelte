<!-- @component Adds, changes or removes a variable. It sends only what was changed in it. -->
<script lang="ts">
  import { compile, firstValueOf, fits, limits, type RecordOf } from '@inkwarden/protocol'
  import { variableKinds } from '@inkwarden/protocol/rules'
  import { untrack } from 'svelte'
  import { getProject } from '../../project/project.svelte'
  import { Button, Dialog, ErrorNotice, Field, Task } from '../../ui'
  import { creation, removeRecord } from '../../views/records'
  import ValueField from './ValueField.svelte'
  import { kindLabels } from './variables'

  interface Props {
    /** Absent: a new one, which may be given its name. */
    variable?: RecordOf<'variable'>
    name?: string
    /** With the variable's name, if it was saved. */
    onclose: (saved?: string) => void
  }

  const props: Props = $props()
  const was = untrack(() => props.variable)
  const project = getProject()
  const task = new Task()
  const form = $props.id()
  let name = $state(untrack(() => was?.name ?? props.name ?? ''))
  let kind = $state(was?.kind ?? 'boolean')
  let chapter = $state(was?.chapter)
  let listed = $state(was?.choices?.join('\n') ?? '')
  let given = $state(was?.initial)

  const lines = $derived(listed.split('\n').flatMap((line) => line.trim().replace(/ +/g, ' ') || []))
  const type = $derived({ kind, choices: kind === 'choice' ? [...new Set(lines)] : undefined })
  const initial = $derived(given !== undefined && fits(type, given) ? given : undefined)
  const chapters = $derived(
    project.story.binder
      .map(({ note }) => note)
      .filter(({ id }) => id === was?.chapter || compile(project.story).chapters.has(id)),
  )

  async function submit(event: SubmitEvent): Promise<void> {
    event.preventDefault()
    const now = { name: name.trim(), ...type, chapter, initial }
    const changed = Object.entries(now).filter(
      ([field, value]) => JSON.stringify(value) !== JSON.stringify(was?.[field as keyof typeof now]),
    )
    const fields = Object.fromEntries(changed.map(([field, value]) => [field, value ?? null]))
    const send = () =>
      project.send([was ? { type: 'record.update', record: was.id, fields } : creation('variable', fields)])
    if (changed.length === 0 || (!task.busy && (await task.run(send)))) props.onclose(now.name)
  }

  async function remove(id: string): Promise<void> {
    if (await task.run(() => removeRecord(project, id))) props.onclose()
  }
</script>

<Dialog title={was ? 'Variable' : 'New variable'} filled={name !== ''} onclose={() => props.onclose()}>
  <form id={form} class="stack" onsubmit={submit}>
    <Field
      label="Name"
      hint={was ? 'A new name is carried into every beat and condition.' : 'One word, such as has_key.'}
    >
      {#snippet children(control)}
        <input
          {...control}
          bind:value={name}
          required
          maxlength={limits.variableName}
          autocapitalize="off"
          data-autofocus
        />
      {/snippet}
    </Field>
    <Field label="Holds">
      {#snippet children(control)}
        <select {...control} bind:value={kind}>
          {#each variableKinds as each (each)}<option value={each}>{kindLabels[each]}</option>{/each}
        </select>
      {/snippet}
    </Field>
    {#if kind === 'choice'}
      <Field label="The list" hint="One on each line.">
        {#snippet children(control)}<textarea {...control} bind:value={listed} required rows="3"
          ></textarea>{/snippet}
      </Field>
    {/if}
    <Field label="Starts as">
      {#snippet children({ id })}
        <ValueField {id} {type} value={initial ?? firstValueOf(type)} onchange={(value) => (given = value)} />
      {/snippet}
    </Field>
    <Field label="Known in" hint="A chapter’s own variable starts afresh whenever play enters that chapter.">
      {#snippet children(control)}
        <select {...control} bind:value={chapter}>
          <option value={undefined}>The whole story</option>
          {#each chapters as { id, title } (id)}<option value={id}>{title}</option>{/each}
        </select>
      {/snippet}
    </Field>
    <ErrorNotice error={task.error} />
  </form>
  {#snippet actions()}
    {#if was}
      <Button variant="danger" style="margin-right: auto" onclick={() => remove(was.id)}>Remove</Button>
    {/if}
    <Button variant="ghost" onclick={() => props.onclose()}>Cancel</Button>
    <Button type="submit" {form} variant="primary" busy={task.busy}>{was ? 'Save' : 'Add'}</Button>
  {/snippet}
</Dialog>
