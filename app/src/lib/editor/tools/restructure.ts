import { limits, newId, type Command, type Note, type NoteFields, type Story } from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import { placeAfter } from '../../binder/placement'
import { offerUndo } from '../../project/undo'
import { fillsPage } from '../../views/views'
import type { Page } from '../page.svelte'
import { dispatchAlone } from '../prose/create'
import { proseBetween } from '../prose/footnotes'
import { whenSaved } from '../saving'

/** There is text on both sides of the cursor, and no note inside this one that the second half would jump over. */
export function splittable({ editable, state: { doc, selection }, project, noteId }: Page): boolean {
  const inside = selection.from > 1 && selection.from < doc.content.size - 1
  return editable && inside && project.story.children(noteId).length === 0 && project.may('text.move', noteId)
}

/** The id of the block that the second note starts with. A paragraph with the cursor inside it is split first. */
function divide({ editor: { view } }: Page): string {
  const { $from } = view.state.selection
  if ($from.depth === 0) return $from.nodeAfter?.attrs.id
  if ($from.parentOffset === 0) return $from.parent.attrs.id
  const { tr } = view.state
  if ($from.nodeAfter) {
    const space = /^ +/.exec($from.nodeAfter.text ?? '')?.[0].length ?? 0
    dispatchAlone(view, tr.delete($from.pos, $from.pos + space).split($from.pos))
  }
  return view.state.doc.child($from.index(0) + 1).attrs.id
}

/** What the second half of a scene has in common with the first. Without its release it could be revealed early. */
function sharedFields(story: Story, note: Note): Partial<NoteFields> {
  const { status, tags, viewpoint, location, date, setting, timeOfDay } = note
  const parent = story.findNote(note.parent)
  const release = story.releaseOf(note)
  return {
    status,
    tags,
    ...(story.isScene(note) && { viewpoint, location, date, setting, timeOfDay }),
    ...(release !== (parent && story.releaseOf(parent)) && { release: release?.id }),
  }
}

/** Moves all that follows the cursor to a new note after this one, and opens it. */
export async function splitNote(page: Page): Promise<void> {
  const { project, noteId } = page
  // Before the paragraph is touched, so that a writer who is offline is told with nothing changed.
  if (!project.online) throw new InkwardenError('server_unreachable', 'A note cannot be split while offline.')
  await whenSaved()
  if (!splittable(page)) return
  const from = divide(page)
  const opening = page.doc.children.find(({ attrs }) => attrs.id === from)
  await whenSaved()

  const { story } = project
  const note = story.note(noteId)
  const heading =
    opening?.attrs.style?.startsWith('heading') &&
    !opening.attrs.reveal &&
    proseBetween(opening, 0, opening.content.size).trim()
  const title = (heading || `${note.title} (continued)`).slice(0, limits.title).toWellFormed()
  const second = newId()
  const fields = { ...sharedFields(story, note), kind: note.kind, title }
  const commands: Command[] = [
    { type: 'note.create', note: second, ...placeAfter(story, note), fields },
    { type: 'text.move', note: noteId, from, to: second, where: 'end' },
  ]
  if (note.canon !== 'draft')
    commands.push({ type: 'note.canon', note: second, canon: note.canon, reason: note.retconReason })
  const card = await project.send(commands)
  offerUndo(`Split “${note.title}” in two.`, card, () => project.open(noteId))
  await project.open(second)
}

/** The two notes in reading order, if the second can be emptied into the first and trashed with nothing else going. */
export function joinable({ editable, project, noteId }: Page, side: -1 | 1): [Note, Note] | undefined {
  const { story } = project
  const note = story.findNote(noteId)
  const other = editable && note && story.sibling(note, side)
  if (!other) return undefined
  const [first, second] = side > 0 ? [note, other] : [other, note]
  const isProse = ({ id, kind }: Note): boolean =>
    kind !== 'folder' && !fillsPage(kind) && story.children(id).length === 0
  const allowed = project.may('text.move', first.id) && project.may('note.trash', second.id)
  return allowed && first.kind === second.kind && isProse(first) && isProse(second)
    ? [first, second]
    : undefined
}

export async function joinNotes(page: Page, side: -1 | 1): Promise<void> {
  const { project, noteId } = page
  await whenSaved()
  const [first, second] = joinable(page, side) ?? []
  if (!first || !second) return
  const seam = page.doc.firstChild?.attrs.id
  const card = await project.send([
    { type: 'text.move', note: second.id, to: first.id, where: 'end' },
    { type: 'note.trash', note: second.id },
  ])
  offerUndo(`Joined “${second.title}” to “${first.title}”.`, card, () => project.open(noteId))
  await project.open(first.id, side < 0 ? { show: { block: seam, caret: true } } : {})
}
