import { limits, type TextEdit } from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import type * as Y from 'yjs'
import { applyStep, changeOf, type Stamp, type Step, type TextChange } from './change.js'
import { readFlow } from './document.js'
import { Finder } from './find.js'
import { blockSpans, nodeRun, type Flow, type Span } from './flow.js'
import type { Hunk } from './hunks.js'
import type { ReadOptions } from './markdown.js'
import { propose } from './propose.js'
import { findInFootnotes, findQuotation } from './quotation.js'
import { inNoteOften, notInNote } from './quoted.js'
import { joinNeighbours, keepOneParagraph } from './removal.js'
import { Replacement } from './replacement.js'
import type { Revised } from './revision.js'
import { suggestionId, viewOf } from './suggestions.js'
import { typographyOf } from './typography.js'

/** A place where an edit's `find` matches. */
interface Match extends Span {
  /** Worked out on demand, since an ambiguous edit needs none. */
  hunks(): Hunk[]
}

/** The note as a model reads it, ready to be searched. */
class Reading {
  readonly view: Revised
  readonly finder: Finder

  constructor(
    readonly note: Flow,
    private readonly options: ReadOptions = {},
  ) {
    this.view = viewOf(note, 'proposed')
    this.finder = new Finder(this.view.text)
  }

  matches(edit: TextEdit): Match[] {
    const { view } = this
    const quotation = findQuotation(view, this.finder, edit.find)
    let spans = quotation.matches
    if (spans.length === 0) return this.#inFootnotes(edit)
    if (!edit.all && spans.length > 1) {
      const exact = spans.filter(({ from, to }) => view.text.slice(from, to) === edit.find.trim())
      if (exact.length === 1) spans = exact
    }
    if (edit.all && edit.replace.trim() === '') spans = joinNeighbours(view, spans)
    const replacement = new Replacement(view, quotation, edit, {
      ...this.options,
      typography: typographyOf(view.text),
    })
    return spans.map((span) => ({ ...span, hunks: () => replacement.hunksAt(span) }))
  }

  #inFootnotes({ find, replace, all }: TextEdit): Match[] {
    const body = replace.trim().replace(/^\^\[(.*)\]$/s, '$1')
    return findInFootnotes(this.view, find).flatMap(({ at, text, matches }) => {
      const kept = [...matches, { from: text.length }].map(({ from }, index) =>
        text.slice(matches[index - 1]?.to, from),
      )
      const changed = kept.join(body).replace(/\s+/g, ' ').trim()
      const hunk = { from: at, to: at + 1, insert: changed ? [nodeRun('footnote', { text: changed })] : [] }
      const match = { from: at, to: at + 1, hunks: () => (changed === text ? [] : [hunk]) }
      return all ? [match] : matches.map(() => match)
    })
  }
}

/**
 * Replaces quoted text, changing only the words that differ. Every `find` is looked for in the note as it stands;
 * one that is not there, or that meets an earlier edit, is looked for in the result of the edits before it.
 */
export function editText(
  doc: Y.Doc,
  edits: TextEdit[],
  stamp: Stamp,
  options?: ReadOptions,
): TextChange | undefined {
  const steps: (Step | undefined)[] = []
  let reading = new Reading(readFlow(doc), options)
  let taken = new Uint8Array(reading.view.text.length)
  let groups: Hunk[][] = []
  let suggestions = 0
  let written = 0

  const apply = (): Revised => {
    const { note, view } = reading
    const proposals = keepOneParagraph(view, groups).map((hunks) => ({
      id: suggestionId(stamp.op, ++suggestions),
      hunks,
    }))
    const after = propose(note, view, proposals, stamp)
    steps.push(applyStep(doc, note, after, stamp))
    return after
  }

  edits.forEach((given, index) => {
    const edit = { ...given, find: clean(given.find), replace: clean(given.replace) }
    const label = edits.length > 1 ? `Edit ${index + 1}: ` : ''
    let matches = reading.matches(edit)
    const meets = ({ from, to }: Span): boolean => taken.subarray(Math.max(0, from - 2), to + 2).includes(1)
    if (
      groups.length > 0 &&
      (matches.length === 0 || (matches.length > 1 && !edit.all) || matches.some(meets))
    ) {
      reading = new Reading(apply(), options)
      taken = new Uint8Array(reading.view.text.length)
      groups = []
      matches = reading.matches(edit)
    }
    if (matches.length === 0) throw notInNote(reading.view, reading.finder, edit.find, label)
    if (matches.length > 1 && !edit.all) {
      const otherwise = ', or set "all" to true to change every one'
      throw inNoteOften(reading.finder, edit.find, matches, { label, otherwise })
    }
    written += matches.length * edit.replace.length
    if (written > limits.writeCharacters) {
      const most = limits.writeCharacters.toLocaleString('en')
      throw new InkwardenError(
        'too_large',
        `One call can write ${most} characters at most, counting every match.`,
      )
    }
    let end = 0
    for (const match of matches) {
      // Two matches can both lay claim to the space between them.
      const hunks = match
        .hunks()
        .map((hunk) => ({ ...hunk, from: Math.max(hunk.from, Math.min(end, hunk.to)) }))
      if (hunks.length === 0) continue
      end = hunks.at(-1)!.to
      groups.push(hunks)
      taken.fill(1, match.from, match.to)
    }
  })
  if (groups.length > 0) apply()
  return changeOf(stamp, steps)
}

/** Yjs would store half a surrogate pair as another character, and control characters stand for nodes here. */
const clean = (text: string): string =>
  text
    .replace(/\r\n?|[\f\v]/g, '\n')
    .replace(/\p{Cs}/gu, '\ufffd')
    .replaceAll('\ufffc', '')

/** For each edit, what its `find` matches now and in which blocks, or '' if nothing. */
export function matchedSpans(doc: Y.Doc, edits: TextEdit[]): string[] {
  const reading = new Reading(readFlow(doc))
  const { view } = reading
  const blocks = blockSpans(view)
  return edits.map((edit) => {
    let block = 0
    const described = reading.matches({ ...edit, find: clean(edit.find) }).map(({ from, to }) => {
      while (blocks[block]!.to <= from) block++
      const text = view.text
        .slice(from, to)
        .replace(/\ufffc/g, (_, at: number) => `^[${view.formats[from + at]!.attrs.text}]`)
      return `${view.formats[blocks[block]!.from]!.attrs.id ?? ''}:${text}`
    })
    return described.join('\n')
  })
}
