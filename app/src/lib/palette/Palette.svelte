<script lang="ts">
  import Sparkles from '@lucide/svelte/icons/sparkles'
  import { computeCommandScore } from 'bits-ui'
  import { kindIcons } from '../binder/kinds'
  import { getNoteActions } from '../binder/note-actions.svelte'
  import { plain } from '../plain-text'
  import type { Where } from '../project/layout'
  import { getProject } from '../project/project.svelte'
  import { viewsFor } from '../views/views'
  import { capital, count } from '../wording'
  import { draftMessage } from './ai-commands'
  import { roomCommands, type RoomCommand } from './commands'
  import Finder from './Finder.svelte'
  import { showKeys } from './keys'

  interface Props {
    /** Lists the room's commands as well as its notes and views. */
    commands?: boolean
    /** Where a plain Enter opens the choice. */
    where?: Where
    onclose: () => void
  }

  interface Entry extends Omit<RoomCommand, 'run'> {
    detail?: string
    aliases?: string[]
    run: (where: Where | undefined) => unknown
  }

  const props: Props = $props()
  // svelte-ignore state_referenced_locally
  const { commands, where: usual, onclose } = props
  const project = getProject()
  const actions = getNoteActions()
  const mostShown = 80
  /** Below this, the letters are merely scattered through a name. */
  const leastScore = 0.05
  const places = { here: 'Go to', tab: 'Open in a new tab', split: 'Open in a split' }
  let query = $state('')

  const views = viewsFor(project.access).map(({ id, label, icon }): Entry => ({
    label,
    icon,
    detail: 'Story view',
    run: (where) => project.openView(id, { where }),
  }))
  const notes = $derived(
    project.story.binder.map(({ note }): Entry => ({
      label: note.title,
      icon: kindIcons[note.kind],
      detail: project.story.findNote(note.parent)?.title ?? capital(note.kind),
      aliases: note.aliases,
      run: (where) => project.open(note.id, { where, show: {} }),
    })),
  )
  const entries: Entry[] = $derived(
    commands ? [...roomCommands(project, actions), ...views, ...notes] : [...notes, ...views],
  )
  /** A title that many notes share, such as “Chapter 1”, is told apart by the note that holds it. */
  const named = $derived(
    entries.map((entry) => ({
      entry,
      names: [entry.label, ...(entry.aliases ?? [])].map(plain),
      placed: plain(`${entry.detail ?? ''} ${entry.label}`),
    })),
  )

  const found = $derived.by(() => {
    const wanted = plain(query.trim())
    if (!wanted) return entries
    const score = (name: string) => (name.length < wanted.length ? 0 : computeCommandScore(name, wanted))
    return named
      .map(({ entry, names, placed }) => ({ entry, score: Math.max(...names.map(score), score(placed) / 2) }))
      .filter(({ score }) => score >= leastScore)
      .sort((a, b) => b.score - a.score)
      .map(({ entry }) => entry)
  })

  const asking = $derived.by((): Entry[] => {
    const text = query.trim()
    if (!commands || !project.canUseAi || !text) return []
    return [{ label: `Ask the agent: ${text}`, icon: Sparkles, run: () => draftMessage(project, text) }]
  })
</script>

<Finder
  title={commands ? 'Command palette' : places[usual ?? 'here']}
  placeholder={commands ? 'A command, a note or a view…' : `${places[usual ?? 'here']}: a note or a view…`}
  bind:query
  choices={[...found.slice(0, mostShown), ...asking]}
  status={query.trim() ? count(found.length, 'result') : ''}
  onchoose={({ run }, where) => run(where ?? usual)}
  {onclose}
>
  {#snippet row(entry)}
    <div class="entry row">
      <entry.icon size={15} />
      <span class="label truncate">{entry.label}</span>
      {#if entry.keys}<kbd>{showKeys(entry.keys)}</kbd>{/if}
      {#if entry.detail}<span class="detail truncate">{entry.detail}</span>{/if}
    </div>
  {/snippet}
  {#snippet empty()}
    <p class="hint">Nothing has that name. To look in the text, search the project.</p>
  {/snippet}
</Finder>

<style>
  .entry {
    gap: 0.625rem;
    color: var(--ink-faint);
  }

  .label {
    flex: 1;
    color: var(--ink);
  }

  kbd,
  .detail {
    max-width: 40%;
    font: var(--text-xs) / 1.5 var(--font-ui);
  }
</style>
