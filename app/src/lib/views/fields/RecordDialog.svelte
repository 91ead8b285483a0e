<!--
@component
The form that adds, edits or removes a record. It sends only the fields that were changed in it, so whatever
someone else changes meanwhile is kept. A refusal is shown in the form, which stays as it was filled.
-->
<script lang="ts">
  import type { Card } from '@inkwarden/protocol'
  import { untrack } from 'svelte'
  import { getProject } from '../../project/project.svelte'
  import { Button, Dialog, ErrorNotice, Notice, Task } from '../../ui'
  import { capital } from '../../wording'
  import { creation, removeRecord, type Changes } from '../records'
  import FormControl from './FormControl.svelte'
  import { blockFieldOf, forms, withField, type Form, type FormType } from './forms'

  interface Props {
    of: FormType
    /** Absent: a new one. */
    record?: { id: string }
    /** Fields to fill in. */
    preset?: Changes
    /** Unless given, it follows from the person's role. */
    readonly?: boolean
    /** Gets the card that added or changed it. */
    onsaved?: (card: Card) => void
    onclose: () => void
  }

  let { of, record, preset, readonly: frozen, onsaved, onclose }: Props = $props()
  const project = getProject()
  const formId = $props.id()
  const task = new Task()
  const form: Form = $derived(forms[of])
  const readonly = $derived(frozen ?? !project.may('record.update'))
  const id = untrack(() => record?.id)
  const stored = $derived(project.story.find(of, id))

  const initial: Changes = untrack(() => ({ ...(!id && form.initial?.(project.story)), ...preset }))
  let entered = $state.raw(initial)
  const values: Changes = $derived({ ...stored, ...entered })
  const controls = $derived(form.controls(values, project.story))
  const first = untrack(
    () =>
      controls.find((each) => each.required && !values[each.field]) ??
      controls.find((each) => each.input === 'line'),
  )

  /** The longer texts as they were when typing in them began. */
  const was: Changes = {}

  function set(field: string, value: unknown): void {
    if (controls.some((each) => each.field === field && each.input === 'text'))
      was[field] ??= values[field] ?? ''
    const changed = Object.entries(withField(of, values, field, value))
    entered = { ...entered, ...Object.fromEntries(changed.filter(([name, now]) => now !== values[name])) }
  }

  async function finish(work: () => Promise<unknown>): Promise<void> {
    if (!task.busy && (await task.run(work))) onclose()
  }

  function submit(event: SubmitEvent): void {
    event.preventDefault()
    if (readonly) return
    const blank = (value: unknown) => value === undefined || (typeof value === 'string' && !value.trim())
    const fields = Object.fromEntries(
      Object.entries(entered).map(([field, value]) => [field, blank(value) ? null : value]),
    )
    if (id && Object.keys(fields).length === 0) return onclose()
    void finish(() =>
      project
        .send([id ? { type: 'record.update', record: id, fields, was } : creation(of, fields)])
        .then(onsaved),
    )
  }
</script>

<Dialog title={id ? capital(form.noun) : `New ${form.noun}`} filled={entered !== initial} {onclose}>
  <form id={formId} onsubmit={submit}>
    {#each controls as control (control.field)}
      {const block = $derived(blockFieldOf(of, control.field))}
      <div class={{ half: control.half }}>
        <FormControl
          {of}
          {control}
          {readonly}
          first={control.field === first?.field}
          value={values[control.field]}
          onchange={(value) => set(control.field, value)}
        />
        {#if block && values[block]}
          <p class="hint">
            At one paragraph.
            {#if !readonly}
              <button type="button" onclick={() => set(block, undefined)}>Use the whole note</button>
            {/if}
          </p>
        {/if}
      </div>
    {/each}
  </form>
  {#if id && !stored && !task.busy}
    <Notice tone="warning">This {form.noun} has been removed since you opened it.</Notice>
  {/if}
  <ErrorNotice error={task.error} />
  {#snippet actions()}
    {#if id && !readonly}
      <Button
        variant="danger"
        style="margin-right: auto"
        onclick={() => finish(() => removeRecord(project, id))}
      >
        Remove
      </Button>
    {/if}
    <Button variant="ghost" onclick={onclose}>{readonly ? 'Done' : 'Cancel'}</Button>
    {#if !readonly}
      <Button type="submit" form={formId} variant="primary" busy={task.busy}>{id ? 'Save' : 'Add'}</Button>
    {/if}
  {/snippet}
</Dialog>

<style>
  form {
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 1fr));
    gap: var(--space-4) var(--space-3);
  }

  div:not(.half) {
    grid-column: 1 / -1;
  }

  p {
    margin-top: var(--space-1);
    font-size: var(--text-xs);
  }

  p button {
    color: var(--accent);
    text-decoration: underline;
  }
</style>
