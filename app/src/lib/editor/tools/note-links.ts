import { limits, newId, type Note, type NoteKind } from '@inkwarden/protocol'
import Plus from '@lucide/svelte/icons/plus'
import { Extension, InputRule } from '@tiptap/core'
import type { Mark } from '@tiptap/pm/model'
import { kindIcons } from '../../binder/kinds'
import { placeFor } from '../../binder/placement'
import { choicesFor, noteNamed } from '../../chat/mentions'
import type { Project } from '../../project/project.svelte'
import { toastError } from '../../ui'
import type { Page } from '../page.svelte'
import { writeLink } from '../prose/links'
import type { Choice } from './choices.svelte'

const creatable: NoteKind[] = ['character', 'location', 'note']

const notesOf = ({ story }: Project): Note[] => story.binder.map(({ note }) => note)

/**
 * The notes whose title or an alias fits `query`, then the offer to create one if none is called just that.
 * `link` is given the mark, and the name by which the note was found.
 */
export function noteChoices(page: Page, query: string, link: (mark: Mark, name: string) => void): Choice[] {
  const { project, noteId, editor } = page
  const markFor = (note: string): Mark => editor.schema.mark('noteLink', { note })
  const title = query.replace(/\s+/g, ' ').trim()
  const notes = notesOf(project)
  const names = notes
    .filter(({ id }) => id !== noteId)
    // With nothing typed yet, the story's world is likelier to be meant than its chapters.
    .toSorted((a, b) => Number(isManuscript(a)) - Number(isManuscript(b)))
    .flatMap((note) =>
      [note.title, ...(title ? note.aliases : [])].map((name) => ({
        id: note.id,
        title: name,
        aliases: [],
        note,
      })),
    )
  const found = choicesFor(title, names).map(({ title: name, note }) => ({
    label: name,
    icon: kindIcons[note.kind],
    hint: name === note.title ? project.story.findNote(note.parent)?.title : note.title,
    onselect: () => link(markFor(note.id), name),
  }))
  if (!title || title.length > limits.title || noteNamed(title, notes)) return found

  async function create(kind: NoteKind): Promise<void> {
    const note = newId()
    // At once, so that the writer can go on with the sentence.
    link(markFor(note), title)
    try {
      const place = placeFor(project.story, kind, undefined)
      await project.send([{ type: 'note.create', note, ...place, fields: { kind, title } }])
    } catch (error) {
      toastError(error)
      if (editor.isDestroyed) return
      const { tr, doc } = editor.state
      editor.view.dispatch(tr.removeMark(0, doc.content.size, markFor(note)))
    }
  }
  return [
    ...found,
    ...creatable.map((kind) => ({
      label: `New ${kind} “${title}”`,
      icon: Plus,
      onselect: () => create(kind),
    })),
  ]
}

const isManuscript = ({ kind }: Note): boolean => ['folder', 'chapter', 'scene'].includes(kind)

/** `[[Title]]` or `[[Title|other words]]`, typed out in full. */
export function noteLinkRule(project: Project): Extension {
  const rule = new InputRule({
    find: /\[\[([^[\]|]+)(?:\|([^[\]]+))?\]\]$/,
    handler({ state: { tr, schema }, range, match: [, name = '', words = name] }) {
      const note = noteNamed(name.trim(), notesOf(project))
      if (!note || !words.trim()) return null
      writeLink(tr, range, words.trim(), schema.mark('noteLink', { note: note.id }))
      return undefined
    },
  })
  return Extension.create({ name: 'noteLinks', addInputRules: () => [rule] })
}
