<!-- @component Plants a setup, pays one off or anchors an event at one block of a note. -->
<script lang="ts">
  import { limits, type Card, type RecordOf } from '@inkwarden/protocol'
  import { getProject } from '../project/project.svelte'
  import { offerUndo } from '../project/undo'
  import { Button, Dialog, ErrorNotice, Field, Task } from '../ui'
  import { capital } from '../wording'
  import Picker from './fields/Picker.svelte'
  import RecordDialog from './fields/RecordDialog.svelte'
  import { byName } from './names'
  import type { PassageAction } from './passage-actions'

  interface Props {
    action: PassageAction
    noteId: string
    block: string
    /** The selected words, which name a new record to begin with. */
    quote?: string
    onclose: () => void
  }

  let { action, noteId, block, quote = '', onclose }: Props = $props()
  const project = getProject()
  const task = new Task()
  const form = $props.id()
  const name = $derived(quote.length > limits.title ? '' : quote.replace(/\s+/g, ' ').trim())

  const { of, title, done, field, place, fresh } = $derived(
    {
      plant: {
        of: 'setup' as const,
        title: 'Plant a setup here',
        done: 'The setup is planted in this paragraph.',
        field: 'Setup',
        place: { plantedIn: noteId, plantedBlock: block },
        fresh: { name },
      },
      payoff: {
        of: 'setup' as const,
        title: 'Pay off a setup here',
        done: 'The setup is paid off in this paragraph.',
        field: 'Setup',
        place: { paidIn: noteId, paidBlock: block, state: 'paid off' },
        fresh: { name },
      },
      event: {
        of: 'event' as const,
        title: 'Anchor an event here',
        done: 'The event is anchored in this paragraph.',
        field: 'Event',
        place: { note: noteId, block },
        fresh: { title: name, start: project.story.findNote(noteId)?.date },
      },
    }[action],
  )

  /** Whether a record has no passage yet for this action to replace. */
  function waits(record: RecordOf<'setup' | 'event'>): boolean {
    if (record.type === 'event') return !record.block && (record.note ?? noteId) === noteId
    if (action === 'plant') return !record.plantedBlock && (record.plantedIn ?? noteId) === noteId
    return record.state === 'open' || (!record.paidBlock && record.paidIn === noteId)
  }

  const picks = $derived(
    project.story
      .all(of)
      .filter(waits)
      .map((record) =>
        record.type === 'event'
          ? { id: record.id, label: record.title, hint: record.start }
          : { id: record.id, label: record.name, hint: capital(record.state) },
      )
      .sort((a, b) => byName(a.label, b.label)),
  )
  // svelte-ignore state_referenced_locally
  let creating = $state(picks.length === 0)
  let chosen: string | undefined = $state()

  const onsaved = (card: Card): void => offerUndo(done, card)

  async function submit(event: SubmitEvent): Promise<void> {
    event.preventDefault()
    const record = chosen
    if (
      record &&
      (await task.run(() => project.send([{ type: 'record.update', record, fields: place }]).then(onsaved)))
    )
      onclose()
  }
</script>

{#if creating}
  <RecordDialog {of} preset={{ ...fresh, ...place }} {onsaved} {onclose} />
{:else}
  <Dialog {title} {onclose}>
    <form id={form} onsubmit={submit}>
      <Field label={field}>
        {#snippet children(control)}
          <Picker
            {...control}
            required
            data-autofocus
            placeholder="Choose one, or start a new {of}"
            value={picks.find(({ id }) => id === chosen)}
            picks={() => picks}
            onchoose={(id) => (chosen = id)}
          />
        {/snippet}
      </Field>
    </form>
    <ErrorNotice error={task.error} />
    {#snippet actions()}
      <Button onclick={() => (creating = true)}>New {of}</Button>
      <Button type="submit" {form} variant="primary" busy={task.busy}>Save</Button>
    {/snippet}
  </Dialog>
{/if}
