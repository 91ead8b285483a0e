import { setImmediate as breathe } from 'node:timers/promises'
import {
  StoryRecord,
  type Command,
  type DiffPart,
  type Note,
  type ReplaceAll,
  type ReplacedIn,
  type ReplacePreview,
  type Story,
} from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import type { Draft } from '../ledger/draft.js'
import type { Effect } from '../ledger/effects.js'
import { counted } from '../story/counted.js'
import { labelOf } from '../story/describe.js'
import { flowOfBlocks, quote, readView, replaceWords, Words, type Flow } from '../text/index.js'
import { executed, put, type Handler } from './handler.js'
import { linksBefore, linksOf } from './links.js'
import type { Reading } from './reading.js'
import { detailsWith, mayHold, scopeOf, survey, type Detail } from './replace-survey.js'
import { noteTarget, wholeProject } from './targets.js'
import { ordered } from './text-commands.js'

type Replace = Extract<Command, { type: 'text.replaceAll' }>
type Survey = Awaited<ReturnType<typeof survey>>

const mostPlaces = 50_000
const mostCharacters = 2_000_000
/** A model reads the result too. */
const mostNamed = 12
const passagesOnCard = 4

export async function previewReplace(reading: Reading, request: ReplaceAll): Promise<ReplacePreview> {
  async function* texts(): AsyncGenerator<{ note: Note; view: Flow }> {
    const scope = scopeOf(reading.story, request.within)
    const notes = await mayHold(scope, request, (ids) => linksOf(reading, ids))
    for await (const { note, blocks } of reading.blocksOf(notes, 'proposed'))
      yield { note, view: flowOfBlocks(blocks) }
  }
  const details = detailsWith(reading.story, request).map(({ name, locked }) => ({ name, locked }))
  return { ...(await survey(texts(), request)), details }
}

function surveyOf(
  draft: Draft,
  story: Story,
  command: Replace,
  state: 'committed' | 'drafted',
): Promise<Survey> {
  const except = new Set(command.except)
  async function* texts(): AsyncGenerator<{ note: Note; view: Flow }> {
    const scope = scopeOf(story, command.within).filter(({ id }) => !except.has(id))
    const read = state === 'drafted' ? linksOf : linksBefore
    for (const note of await mayHold(scope, command, (ids) => read(draft, ids))) {
      const drafted = state === 'drafted' && draft.changedText(note.id)
      yield {
        note,
        view: readView(
          drafted ? await draft.text(note.id) : (await draft.committed(note.id)).doc,
          'proposed',
        ),
      }
    }
  }
  return survey(texts(), command)
}

/** From `others` to `execute`, so that the book is read once. */
const surveys = new WeakMap<Replace, Survey>()

function listed(heading: string, items: string[]): string[] {
  const more = items.length > mostNamed ? `, and ${(items.length - mostNamed).toLocaleString('en')} more` : ''
  return items.length > 0 ? [`${heading}: ${items.slice(0, mostNamed).join(', ')}${more}`] : []
}

function impactOf(story: Story, { notes, forms }: Survey, changed: Detail[], kept: Detail[]): string[] {
  const counts = (locked: boolean): string[] =>
    notes
      .filter((note) => note.locked === locked)
      .map(({ noteId, count }) => `“${labelOf(story, noteId)}” (${count})`)
  const names = (details: Detail[]): string[] => details.map(({ name }) => name)
  return [
    ...listed('In', counts(false)),
    ...listed('Spelt', forms.length > 1 ? forms.map(({ found, count }) => `${quote(found)} (${count})`) : []),
    ...listed('Also in', names(changed)),
    ...listed('Locked, so skipped', counts(true)),
    ...listed('Not changed, and still holding the old words', names(kept)),
  ]
}

function diffOf(notes: ReplacedIn[]): DiffPart[] {
  const passages = notes.slice(0, passagesOnCard).map(({ passages }) => passages[0]!)
  return passages
    .flatMap(({ before, found, becomes, after }, index): DiffPart[] => [
      { kind: 'same', text: (index > 0 ? '\n\n' : '') + before },
      { kind: 'removed', text: found },
      { kind: 'added', text: becomes },
      { kind: 'same', text: after },
    ])
    .filter(({ text }) => text)
}

function checked({ record, name }: Detail): StoryRecord {
  const { error } = StoryRecord.safeParse(record)
  if (!error) return record
  throw new InkwardenError('invalid_change', `That would leave ${name} empty or too long.`, {
    remedy: 'Change it by hand, or leave titles and details out.',
  })
}

export const replaceAll: Handler<Replace> = {
  target: () => wholeProject,

  async others(draft, command) {
    const found = await surveyOf(draft, draft.story, command, 'drafted')
    surveys.set(command, found)
    return found.notes
      .filter(({ locked }) => !locked)
      .map(({ noteId }) => noteTarget(draft.story.note(noteId)))
  },

  /** The notes that it changes, how often, and in which spellings. Editing around the words changes none of that. */
  async basis(draft, command, story) {
    const { notes, forms } = await surveyOf(draft, story, command, 'committed')
    const counts = notes.filter(({ locked }) => !locked).map(({ noteId, count }) => `${noteId} ${count}`)
    return counts.length > 0 ? [counts.sort(), forms.map(({ found }) => found).sort()] : ['']
  },

  async execute(execution, command) {
    const { draft } = execution
    const { story } = draft
    if (command.details && execution.stamp.ai)
      throw new InkwardenError('forbidden', 'Only a person can replace words in titles and details.')
    const found = surveys.get(command)!
    const open = found.notes.filter(({ locked }) => !locked)
    const details = detailsWith(story, command)
    const changed = command.details ? details.filter(({ locked }) => !locked) : []
    const impact = impactOf(
      story,
      found,
      changed,
      details.filter((detail) => !changed.includes(detail)),
    )
    const places = open.reduce((sum, { count }) => sum + count, 0)
    if (places + changed.length === 0) {
      const scope = command.within
        ? `the text of “${labelOf(story, command.within)}”`
        : 'the text of any note that can be changed'
      const cause = `${quote(command.find)} is not in ${scope}, as whole words that need replacing`
      throw new InkwardenError('text_not_found', `${[cause, ...impact].join('. ')}.`)
    }
    if (places > mostPlaces || places * command.replace.length > mostCharacters) {
      throw new InkwardenError(
        'too_large',
        `That is ${counted(places, 'place')}, too many to change at once. Replace within one part at a time.`,
      )
    }

    const effects: Effect[] = put(draft, changed.map(checked))
    const [words, stamp] = [new Words(command), ordered(execution)]
    for (const { noteId: id } of open) {
      const change = replaceWords(await draft.text(id), words, stamp)
      if (change) effects.push({ kind: 'text', id, change })
      await breathe()
    }
    const what = words.deletes
      ? `Delete ${quote(command.find)}`
      : `Replace ${quote(command.find)} with ${quote(command.replace)}`
    const where =
      places > 0 ? `${counted(places, 'time')} in ${counted(open.length, 'note')}` : 'in titles and details'
    return executed({ summary: `${what} ${where}`, diff: diffOf(open), impact }, effects)
  },
}
