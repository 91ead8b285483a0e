import { isBrief, noteKinds, type Card, type Note, type RunRequest } from '@inkwarden/protocol'
import type { Guide, GuideForm, GuidePassage, JsonObject } from '@inkwarden/protocol/run'
import type { Reading } from '../../authority/reading.js'
import { nameOf } from '../../story/naming.js'
import type { Marker } from '../../tools/marker.js'
import { typedFieldsOf } from '../../tools/read.js'
import * as cues from './cues.js'
import { namedIn } from './named-notes.js'
import { likelyNotes, ranked, sentences, windows, within, type Passage } from './passages.js'
import { examples, instructions, listed, prompts } from './prompts.js'

export type RequestGuide = Omit<Guide, 'instructions' | 'examples'>

/** A weak model does worse with more, and reads slowly. */
const tokens = { question: 520, overview: 1_200, edit: 220, background: 600 }

const text = { type: 'string' }
const oneOf = (values: readonly string[]): JsonObject => ({ type: 'string', enum: values })
const form = (properties: JsonObject): JsonObject => ({
  type: 'object',
  properties,
  required: Object.keys(properties),
})
const isManuscript = ({ kind }: Note): boolean => kind === 'chapter' || kind === 'scene' || kind === 'folder'

/** Works out, with no model, which notes and passages a request is about, and makes a form for each thing it could want. */
class Guiding {
  readonly #reading: Reading
  readonly #marker: Marker
  readonly #request: RunRequest
  readonly #open: Note | undefined
  /** The selection, if there is one and it fits. */
  readonly #selected: Passage[]
  /** Mentioned, then named in words. */
  readonly #meant: Note[]
  /** The notes that the request points into, if it does. */
  readonly #scope: Note[]
  /** The request without the names of those notes. */
  readonly #subject: string

  constructor(reading: Reading, marker: Marker, request: RunRequest) {
    const { story } = reading
    const named = namedIn(story, request.message)
    const mentioned = request.mentions.map((id) => story.note(id))
    const places = named.filter(({ note }) => isManuscript(note))
    this.#reading = reading
    this.#marker = marker
    this.#request = request
    this.#open = request.openNote === undefined ? undefined : story.note(request.openNote)
    const selection = request.selection?.trim()
    this.#selected =
      this.#open && selection ? within([{ note: this.#open, text: selection }], tokens.overview) : []
    const pointed = this.#open && cues.pointsAtOpenNote(request.message) ? [this.#open] : []
    this.#meant =
      pointed.length > 0 ? pointed : [...new Set([...mentioned, ...named.map(({ note }) => note)])]
    this.#scope = [...pointed, ...mentioned, ...places.map(({ note }) => note)].flatMap((note) => [
      note,
      ...story.below(note.id).map((row) => row.note),
    ])
    this.#subject = places.reduce(
      (rest, { words }) => rest.replace(words, ' '),
      cues.wordsOf(request.message),
    )
  }

  async guide(): Promise<RequestGuide> {
    const { message, mode } = this.#request
    const found = await this.#evidence()
    const shown = await this.#marked(
      listed(found.map(({ note, text }) => ({ title: this.#name(note), text }))),
      found,
    )
    const question = {
      request: message,
      question: found.length > 0 ? prompts.question(message, shown) : undefined,
      otherwise: 'I found nothing about that in the notes. Try other words, or mention a note with @.',
    }
    if (mode === 'ask' || cues.isQuestion(message)) return { ...question, changes: {} }
    const edit = await this.#edit()
    // Where a form offers a choice of notes, their titles are in its schema, which has no place for a mark.
    await this.#marker.mark('', {
      sources: [],
      named: this.#meant.length > 1 ? this.#meant.map(({ id }) => id) : [],
    })
    const changes = {
      edit,
      add: await this.#add(),
      create: {
        tool: 'create_note',
        prompt: prompts.create(message),
        schema: form({ kind: oneOf(noteKinds), title: text, text }),
        fixed: {},
        prose: 'text',
      },
      rename: this.#rename(edit),
      trash: this.#aimed(this.#meant, {}, { tool: 'trash_note', prompt: prompts.trash(message), fixed: {} }),
      other:
        'With guided turns I can answer questions, edit or add text, and create, rename or trash a note. That one is for you to do, or for a larger model.',
    }
    return { ...question, sort: prompts.sort(message), changes }
  }

  #name(note: Note): string {
    return nameOf(this.#reading.story, note)
  }

  #marked(text: string, passages: readonly Passage[]): Promise<string> {
    const named = passages.flatMap(({ note }) => typedFieldsOf(this.#reading.story, note).named)
    return this.#marker.mark(text, { sources: passages.map(({ note }) => note.id), named })
  }

  #targets(): Note[] {
    return this.#meant.length > 0 ? this.#meant : this.#open ? [this.#open] : []
  }

  /** A name inside the words to be added is part of them. So text goes to the open note unless it is sent elsewhere. */
  #addTargets(): Note[] {
    const { message, mentions } = this.#request
    if (mentions.length > 0 || cues.pointsAtOpenNote(message)) return this.#meant.slice(0, 1)
    const order = cues.wordsOf(message.replace(/:[^]*/, ''))
    const sent = namedIn(this.#reading.story, message).find(({ words }) =>
      new RegExp(` (?:to|in|into|of|on)(?: the)?(?: note| scene)?${words}`).test(order),
    )
    return sent ? [sent.note] : this.#open ? [this.#open] : this.#meant
  }

  async #add(): Promise<GuideForm | string> {
    const { message } = this.#request
    const targets = this.#addTargets()
    const dictated = cues.dictation(message)
    if (dictated)
      return this.#aimed(
        targets,
        {},
        { tool: 'write_text', prompt: prompts.add(message), fixed: { text: dictated } },
      )
    const prompt = prompts.add(message, await this.#background(targets[0]))
    return this.#aimed(targets, { text }, { tool: 'write_text', prompt, fixed: {}, prose: 'text' })
  }

  /** A weak model takes many an edit for a rename. One that quotes the text, and speaks of no title, is an edit. */
  #rename(edit: GuideForm | string): GuideForm | string {
    const { message } = this.#request
    const certain = cues.speaksOfNames(message)
    const words = this.#subject.trim().split(' ')
    const quotes = ({ text }: GuidePassage): boolean =>
      words.some((word, at) => at > 0 && cues.wordsOf(text).includes(` ${words[at - 1]} ${word} `))
    if (!certain && typeof edit !== 'string' && edit.passages?.some(quotes)) return edit
    const dictated = certain ? undefined : { argument: 'title', otherwise: 'edit' }
    return this.#aimed(
      this.#targets().slice(0, 1),
      { title: text },
      { tool: 'update_note', prompt: prompts.rename(message), fixed: {}, dictated },
    )
  }

  #aimed(
    targets: readonly Note[],
    properties: JsonObject,
    rest: Omit<GuideForm, 'schema'>,
  ): GuideForm | string {
    const names = targets.map((note) => this.#name(note))
    if (names.length === 0) return 'I could not tell which note you mean. Name it, or mention it with @.'
    return names.length === 1
      ? { ...rest, schema: form(properties), fixed: { ...rest.fixed, note: names[0] } }
      : { ...rest, schema: form({ note: oneOf(names), ...properties }) }
  }

  async #cut(notes: readonly Note[], cut: typeof windows): Promise<Passage[]> {
    const all: Passage[] = []
    for (const note of new Set(notes)) all.push(...(await cut(this.#reading, note)))
    return all
  }

  async #evidence(): Promise<Passage[]> {
    const { message } = this.#request
    const selected = this.#selected
    const scoped = await this.#cut(this.#scope, windows)
    const whole = within(scoped, tokens.question)
    if (scoped.length > 0 && whole.length === scoped.length) return [...selected, ...whole]
    const inScope = ranked(scoped, this.#subject)
    const everywhere = async (): Promise<Passage[]> =>
      ranked(
        await this.#cut([...this.#meant, ...(await likelyNotes(this.#reading, message))], windows),
        message,
      )
    // With nothing to go by, a question about a note is about all of it, as when it asks for a summary.
    if (scoped.length > 0 && inScope.length === 0) return [...selected, ...within(scoped, tokens.overview)]
    return [...selected, ...within(inScope.length > 0 ? inScope : await everywhere(), tokens.question)]
  }

  async #edit(): Promise<GuideForm | string> {
    const { message } = this.#request
    const words = cues.withoutEditing(this.#subject)
    const near = this.#scope.length > 0 ? this.#scope : [...(this.#open ? [this.#open] : []), ...this.#meant]
    const searched = near.length > 0 ? near : await likelyNotes(this.#reading, words)
    const selected = this.#selected
    const best = selected.length > 0 ? selected : ranked(await this.#cut(searched, sentences), words)
    const passages = best.length > 1 ? [...best.slice(0, 1), ...within(best.slice(1, 3), tokens.edit)] : best
    if (passages.length === 0)
      return 'I could not find the words to change. Open the note they are in, or select them.'
    return {
      tool: 'edit_text',
      prompt: prompts.edit(
        message,
        await this.#marked(passages.map(({ text }) => text).join('\n'), passages),
      ),
      schema: form({ find: text, replace: text }),
      fixed: cues.meansEverywhere(message) && selected.length === 0 ? { all: true } : {},
      passages: passages.map(({ note, text }) => ({ text, arguments: { note: this.#name(note) } })),
    }
  }

  /** For words that the model has to think of itself: the brief, and how the note now ends. */
  async #background(target: Note | undefined): Promise<string> {
    if (!target) return ''
    const brief = this.#reading.story.children(null).find(isBrief)
    const rules = within(brief ? await sentences(this.#reading, brief) : [], tokens.background / 2)
    const ending = within((await sentences(this.#reading, target)).reverse(), tokens.background / 2).reverse()
    const parts = { 'Story brief': rules, 'The note ends': ending }
    const background = Object.entries(parts)
      .filter(([, passages]) => passages.length > 0)
      .map(([label, passages]) => `${label}: ${passages.map(({ text }) => text).join(' ')}`)
      .join('\n\n')
    return this.#marked(background, [...rules, ...ending])
  }
}

export function guideFor(reading: Reading, marker: Marker, request: RunRequest): Promise<RequestGuide> {
  return new Guiding(reading, marker, request).guide()
}

/** After a no to the run's last card, no form is left: a second try would be a change that nobody asked for. */
export function wholeGuide(guide: RequestGuide, lastCard?: Card): Guide {
  if (lastCard?.state !== 'declined') return { instructions, examples, ...guide }
  return { instructions, examples, request: guide.request, changes: {}, otherwise: 'Nothing was changed.' }
}
