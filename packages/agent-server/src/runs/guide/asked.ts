import type { Note, NoteKind, RunRequest, Story } from '@inkwarden/protocol'
import type { GuideForm, JsonObject } from '@inkwarden/protocol/run'
import type { Reading } from '../../authority/reading.js'
import { nameOf } from '../../story/naming.js'
import type { Marker } from '../../tools/marker.js'
import { typedFieldsOf } from '../../tools/read.js'
import * as cues from './cues.js'
import { unprefaced } from './mood.js'
import { respelt } from './english/slips.js'
import { tellingWords } from './finding/ranking.js'
import { namedIn, nameWords, noteWords, type Named } from './named-notes.js'
import { within, type Passage } from './passages.js'

/** What a step of a job adds to a request. */
export interface StepFacts {
  /** What the job is and has done, already marked. */
  background: string
  /** The notes that an earlier try at the step wrote in. */
  written: readonly string[]
}

/** A form, or why the change cannot be made. */
export type Change = GuideForm | string

/** The change that a request's wording asks for, if it is of this recogniser's kind. */
export type Recogniser = (asked: Asked) => Change | undefined | Promise<Change | undefined>

export const text = { type: 'string' }
export const oneOf = (values: readonly string[]): JsonObject => ({ type: 'string', enum: values })
export const schemaOf = (properties: JsonObject): JsonObject => ({
  type: 'object',
  properties,
  required: Object.keys(properties),
})

/** A form with nothing left for the model to fill in. */
export const settled = (tool: string, fixed: JsonObject): GuideForm => ({
  tool,
  prompt: '',
  schema: schemaOf({}),
  fixed,
})

export const sceneKinds = ['scene', 'chapter'] as const
export const isManuscript = ({ kind }: Note): boolean =>
  kind === 'chapter' || kind === 'scene' || kind === 'folder'
export const whichNote = 'I could not tell which note you mean. Name it, or mention it with @.'

export const oneAtATime = 'That is more than one change, so nothing was changed. Ask for one at a time.'

/** A request without its lead-in, or the words that it quotes or dictates, which are no cue to anything. */
export const orderIn = (request: string): string =>
  unprefaced(
    request
      .replace(cues.dictation(request) ?? '', (words) => words && '…')
      .replace(/["“][^"“”]*["”]/g, '…')
      .replace(/:\s[^]*/, ''),
  )

const smallTalk = new RegExp(
  `^(?:${noteWords}|ones|please|pls|kindly|thanks?|btw|now|actually|really|just|again|back|more|longer|anymore|i[mdv]e?|dont|lets?|its|thats|theres|s?hes|want|like|needs?|ought|mind|make|set|put|mark|change|update|fix|correct|record(?:ed)?|save|log|track|add|listed|down|new|here|wrong|field|details|instead|whole|entire|current|open|say|says|go|get)$`,
)

const longestBrief = { order: 400, message: 2_000 }
const selectionTokens = 1_200

/** A request, with what can be told without a model of the notes that it is about. */
export class Asked {
  readonly reading: Reading
  readonly story: Story
  readonly marker: Marker
  readonly step: StepFacts | undefined
  /** With its slips of the fingers put right. */
  readonly message: string
  readonly order: string
  readonly open: Note | undefined
  /** The selection, if there is one and it fits. */
  readonly selected: Passage[]
  readonly mentioned: Note[]
  readonly named: Named[]
  /** The open note, if the request points at it. */
  readonly pointed: Note[]
  /** The one pointed at, or else those mentioned, then those named in words. */
  readonly meant: Note[]
  /** The notes that the request points into, if it does. */
  readonly scope: Note[]
  /** The request's folded words, without the names of those notes. */
  readonly subject: string

  constructor(reading: Reading, marker: Marker, request: RunRequest, step?: StepFacts) {
    const { story } = reading
    const message = respelt(request.message, nameWords(story))
    this.reading = reading
    this.story = story
    this.marker = marker
    this.step = step
    this.message = message
    this.order = orderIn(message)
    this.open = request.openNote === undefined ? undefined : story.note(request.openNote)
    const selection = request.selection?.trim()
    this.selected =
      this.open && selection ? within([{ note: this.open, text: selection }], selectionTokens) : []
    this.mentioned = request.mentions.map((id) => story.note(id))
    const named = namedIn(story, message)
    // “Write the next scene” wants a new one, and beside a title “the next scene” is more often a reason.
    const isRelative = !cues.begins(this.order) && !named.some(({ note }) => isManuscript(note))
    this.named = isRelative && this.open ? namedIn(story, message, this.open) : named
    const unnamed = this.masked(
      this.named.flatMap(({ note, words }) => (words.includes(' this ') ? note : [])),
    )
    this.pointed = this.open && cues.pointsAtOpenNote(unnamed) ? [this.open] : []
    this.meant = this.pointed.length > 0 ? this.pointed : this.all()
    const places = this.named.filter(({ note }) => isManuscript(note))
    this.scope = this.withInner([...this.pointed, ...this.mentioned, ...places.map(({ note }) => note)])
    this.subject = places.reduce((rest, { words }) => rest.replace(words, ' '), cues.wordsOf(message))
  }

  /** A longer request, apart from what it quotes or dictates, is no single small change. */
  get isBrief(): boolean {
    return this.order.length <= longestBrief.order && this.message.length <= longestBrief.message
  }

  /** The notes about the story that the request points into, as in “on Tom’s sheet”. */
  get sheets(): Note[] {
    return /\b(?:sheet|note|page|profile|entry|bio|brief)\b/i.test(this.order) ? this.meant : []
  }

  /** The message with § in place of the names of some notes. */
  masked(notes: readonly Note[] = this.all()): string {
    return this.named
      .filter(({ note }) => notes.includes(note))
      .reduceRight((rest, { start, end }) => `${rest.slice(0, start)}§${rest.slice(end)}`, this.message)
      .replace(/§+\W{0,2}§(?<!§[, ]+§)|\[\[§\]\]|@§|["“]§["”]/g, '§')
  }

  /** The message without the names of the chapters and scenes that say where it is meant. */
  get unplaced(): string {
    return this.masked(this.all().filter(isManuscript)).replace(
      /(?:\b(?:in|of|to) )?(?:the )?§(?: scene| chapter)?[,:]? ?/gi,
      '',
    )
  }

  /**
   * The telling words that are left of the request without its names, its small talk, and what `known` matches. Few
   * are left of one that is only about a record.
   */
  unexplained(known: RegExp, ...values: (string | undefined)[]): string[] {
    const rest = values.reduce<string>(
      (text, value) => (value ? text.replace(value, ' ') : text),
      this.masked(),
    )
    return tellingWords(rest).filter((word) => !smallTalk.test(word) && !known.test(word))
  }

  /** The notes that are named, in that order, then any others mentioned or pointed at. With kinds: only those. */
  all(...kinds: readonly NoteKind[]): Note[] {
    const notes = new Set([...this.named.map(({ note }) => note), ...this.mentioned, ...this.pointed])
    return [...notes].filter(({ kind }) => kinds.length === 0 || kinds.includes(kind))
  }

  /** The one note of these kinds that is meant. With none named, it is the open note, if that is one. */
  one(...kinds: readonly NoteKind[]): Note | undefined {
    const notes = this.all(...kinds)
    if (notes.length > 0) return notes.length === 1 ? notes[0] : undefined
    return this.open && (kinds.length === 0 || kinds.includes(this.open.kind)) ? this.open : undefined
  }

  /** The first note whose name comes straight after words that match a pattern. */
  after(pattern: string, ...kinds: readonly NoteKind[]): Note | undefined {
    const stream = cues.wordsOf(this.message)
    const fits = ({ kind }: Note): boolean => kinds.length === 0 || kinds.includes(kind)
    const lead = ` (?:${pattern})(?: the)?(?: note| scene| chapter)?(?: the)?`
    const found = this.named.find(({ note, words }) => fits(note) && new RegExp(lead + words).test(stream))
    return (
      found?.note ?? (new RegExp(`${lead} (?:this|here) `).test(stream) ? this.pointed.find(fits) : undefined)
    )
  }

  /** The request's folded words without the names of some notes, which could pass for cues or values. */
  without(notes: readonly Note[] = this.all(), text = this.message): string {
    return this.named
      .filter(({ note }) => notes.includes(note))
      .reduce((rest, { words }) => rest.replace(words, ' '), cues.wordsOf(text))
  }

  withInner(notes: readonly Note[]): Note[] {
    return notes.flatMap((note) => [note, ...this.story.below(note.id).map((row) => row.note)])
  }

  name(note: Note): string {
    return nameOf(this.story, note)
  }

  marked(shown: string, passages: readonly Passage[]): Promise<string> {
    const named = passages.flatMap(({ note }) => typedFieldsOf(this.story, note).named)
    return this.marker.mark(shown, { sources: passages.map(({ note }) => note.id), named })
  }

  /** A call that quotes a note is as untrusted as a prompt that showed it would be. */
  async quoting(note: Note): Promise<void> {
    await this.marked('', [{ note, text: '' }])
  }

  /** A form for one of some notes. With several, the model chooses. */
  async aimed(
    targets: readonly Note[],
    properties: JsonObject,
    rest: Omit<GuideForm, 'schema'>,
  ): Promise<Change> {
    const names = targets.map((note) => this.name(note))
    if (names.length === 0) return whichNote
    if (names.length === 1)
      return { ...rest, schema: schemaOf(properties), fixed: { ...rest.fixed, note: names[0] } }
    // Their titles are in the schema, which has no place for a mark.
    await this.marker.mark('', { sources: [], named: targets.map(({ id }) => id) })
    return { ...rest, schema: schemaOf({ note: oneOf(names), ...properties }) }
  }
}
