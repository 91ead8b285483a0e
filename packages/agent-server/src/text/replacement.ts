import { exactKey, matchTokens, tokensOf, type KeyOf, type Token } from './diff.js'
import { foldsAlike } from './find.js'
import {
  atBlockEnd,
  changeAttrs,
  flowOfBlocks,
  flowOfRuns,
  isOpener,
  nodeRun,
  runsOf,
  sliceFlow,
  type Flow,
  type Format,
  type Run,
  type Span,
} from './flow.js'
import { hunksBetween, type Hunk } from './hunks.js'
import { fromMarkdown, type ReadOptions } from './markdown.js'
import { asListItems, literalFlow, withoutMarkers, type Quotation } from './quotation.js'
import { removal } from './removal.js'
import { lookBack, looseKey, typesetFlow, type Typography } from './typography.js'
import { hasWord, isSpace } from './words.js'

const plain = (text: string): Run => ({ text, format: { attrs: {} } })
const count = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0
const stylesOf = (flow: Flow): unknown[] => runsOf(flow).flatMap(({ format }) => format.attrs.style ?? [])

/** Works out what one edit does at each place where its quotation matches. */
export class Replacement {
  readonly #read = new Map<string, Flow>()

  constructor(
    private readonly note: Flow,
    private readonly quotation: Quotation,
    private readonly edit: { find: string; replace: string },
    private readonly options: ReadOptions & { typography: Typography },
  ) {}

  hunksAt(match: Span): Hunk[] {
    const { note, edit } = this
    const aboutWords = hasWord(edit.find) || this.quotation.flow.text === '\f'
    if (aboutWords ? edit.replace.trim() === '' : edit.replace === '') return removal(note, match, aboutWords)

    const startsBlock = isOpener(note.formats[match.from]) || isOpener(note.formats[match.from - 1])
    const { span, runs } = this.#fit(match, startsBlock, aboutWords)
    const before = runsOf(note, Math.max(0, span.from - lookBack), span.from)
    const after = atBlockEnd(note, span.to) ? '\n' : note.text[span.to]!
    const given = flowOfRuns(runs)
    // An edit of punctuation alone is about the very characters.
    const set = aboutWords
      ? typesetFlow(given, this.options.typography, flowOfRuns(before).text, after)
      : given
    const next = flowOfRuns([...before, ...runsOf(set), plain(after)])
    const nextSpan = { from: next.text.length - 1 - set.text.length, to: next.text.length - 1 }

    const matched = note.text.slice(match.from, match.to)
    const compare = (keyOf: KeyOf): Hunk[] => {
      let old = tokensOf(note, span, keyOf)
      // Quoting on one line does not ask for paragraphs to be joined.
      if (!/\n/.test(edit.find + edit.replace))
        old = old.map((token, at) => (at > 0 ? asSpace(note, token) : token))
      const kept = matchTokens(old, tokensOf(next, nextSpan, keyOf), !atBlockEnd(note, span.to))
      const hunks = hunksBetween([note, span], [next, nextSpan], kept, this.#spoken(given))
      return this.quotation.flow.text.includes('\ufffc') || given.text.includes('\ufffc')
        ? hunks
        : hunks.flatMap((hunk) => aroundFootnotes(note, hunk))
    }
    if (!aboutWords) return compare(exactKey)
    const hunks = compare(this.#forgivingKey(matched))
    // An exact quotation that changes nothing but typography is bringing a stray mark or space into line.
    const isTidying = hunks.length === 0 && matched === edit.find.trim() && matched !== edit.replace.trim()
    return isTidying ? compare(exactKey) : hunks
  }

  /** The marks that the quotation shows, which the replacement can therefore take off. */
  #spoken(given: Flow): Set<string> {
    const { flow } = this.quotation
    const spoken = new Set(
      runsOf(flow).flatMap(({ format }) => (format.node ? [] : Object.keys(format.attrs))),
    )
    // Dropping `# ` along with a change of words is more often a slip than a wish.
    const [was, now] = [stylesOf(flow), stylesOf(given)]
    if (was.some((style, at) => style !== 'body' && style !== now[at]) && foldsAlike(flow.text, given.text))
      spoken.add('style')
    return spoken
  }

  /** A model that misquotes a dash as a hyphen, or one quotation mark as another, does so in its replacement too. */
  #forgivingKey(matched: string): KeyOf {
    const differs = (pattern: RegExp): boolean => count(matched, pattern) !== count(this.edit.find, pattern)
    const [dashes, quotes] = [differs(/[—–―]+|--+| - /g), differs(/["“”„«»「」]/g)]
    return (text, from, to) => {
      const key = looseKey(text, from, to)
      return dashes && key === '—' ? '-' : quotes && !hasWord(key) ? key.replace('"', "'") : key
    }
  }

  /** The new text, and the span that it replaces: the match, with the spaces and the opener that go with it. */
  #fit(match: Span, startsBlock: boolean, aboutWords: boolean): { span: Span; runs: Run[] } {
    const { note } = this
    const { find, replace } = this.edit
    let { from, to } = match
    const body = replace.trim()
    const lead = replace.slice(0, replace.length - replace.trimStart().length)
    const trail = body ? replace.slice(replace.trimEnd().length) : ''
    const splitsBefore = !startsBlock && lead.includes('\n') && !/^\s*\n/.test(find)
    const splitsAfter = !atBlockEnd(note, to) && trail.includes('\n') && !/\n[^\S\n]*$/.test(find)

    let flow = this.#flowOf(body, match, startsBlock || splitsBefore)
    if (!startsBlock && !splitsBefore) flow = sliceFlow(flow, 1)
    let runs = runsOf(flow)
    if (startsBlock && !isOpener(note.formats[from])) from--
    else if (!startsBlock) {
      const attaches = /^[,.;:!?)]/.test(body)
        ? /^[\p{L}\p{N}]/u.test(find.trim())
        : /^\s/.test(find) && /^[—–…'’-]/.test(body)
      if (splitsBefore || (aboutWords && !lead && attaches)) while (isSpace(note.text[from - 1])) from--
      else if (lead && !aboutWords) runs = [plain(lead.replace(/[\n\r]/g, '')), ...runs]
      else if (lead && !/\s/.test(note.text[from - 1]!)) runs = [plain(' '), ...runs]
    }
    if (!atBlockEnd(note, to)) {
      if (splitsAfter || flow.text.endsWith('\f')) {
        while (isSpace(note.text[to])) to++
        runs.push(nodeRun('paragraph'))
      } else if (trail && !aboutWords) runs.push(plain(trail.replace(/[\n\r]/g, '')))
      else if (trail && !/[\s,.;:!?]/.test(note.text[to]!)) runs.push(plain(' '))
      else if (!trail && /\s$/.test(find) && /[—–-]$/.test(body) && isSpace(note.text[to])) to++
    }
    return {
      span: { from, to },
      runs: runs.some((run, at) => at > 0 && isOpener(run.format))
        ? styledLike(hostOf(note, match.from), runs)
        : runs,
    }
  }

  /** The replacement as blocks. Unless it starts one, what looks like the marker of a list or heading is text. */
  #flowOf(body: string, match: Span, startsBlock: boolean): Flow {
    const { note, quotation } = this
    let source = body
    const matched = note.text.slice(match.from, match.to)
    if (/\n|^(?:-|\d+[.)]) /.test(source)) {
      const host = hostOf(note, match.from)
      if (['bullet', 'number'].includes(host.attrs.style as string)) source = asListItems(source)
      // A model reads a line break as one newline, and may also write one for the end of a paragraph.
      const nearby = note.text[match.from - 1] + matched + note.text[match.to]
      const newline = /(?<![\n\\])\n(?!\n| *(?:[-*+]|\d+[.)]) )/g
      if (nearby.includes('\v')) source = source.replace(newline, '\\\n')
      else if (matched.includes('\n') && !this.edit.find.includes('\n\n'))
        source = source.replace(newline, '\n\n')
    }
    if (/["“”]/.test(matched) && !/["“”]/.test(this.edit.find + source)) {
      source = source.replace(/(?<![\p{L}\p{N}])'(.*?)'(?![\p{L}\p{N}])/gu, '"$1"')
    }

    const key = `${startsBlock} ${source}`
    if (!this.#read.has(key)) {
      let flow = literalFlow(source)
      if (quotation.form !== 'literal' && source) {
        const runs = runsOf(flowOfBlocks(fromMarkdown(startsBlock ? source : `x ${source}`, this.options)))
        if (!startsBlock) runs[1]!.text = runs[1]!.text.slice(2)
        if (quotation.form === 'ragged') for (const run of runs) run.text = withoutMarkers(run.text)
        if (runs.length > 0) flow = flowOfRuns(runs)
      }
      this.#read.set(key, flow)
    }
    return this.#read.get(key)!
  }
}

function hostOf(note: Flow, at: number): Format {
  while (!isOpener(note.formats[at])) at--
  return note.formats[at]!
}

/** A paragraph made inside a quotation or a list belongs to it. */
function styledLike({ attrs: { style, indent } }: Format, runs: Run[]): Run[] {
  if (!['quote', 'bullet', 'number'].includes(style as string)) return runs
  const marked = runs[0]!.format.attrs.style === style
  return runs.map(({ text, format }) => {
    const belongs =
      format.attrs.style === style || (format.attrs.style === 'body' && !marked && style === 'quote')
    const changes = { style, indent: Math.max(Number(indent), Number(format.attrs.indent)) }
    return { text, format: belongs ? changeAttrs(format, changes) : format }
  })
}

const asSpace = (note: Flow, token: Token): Token =>
  /[\n\f\v]/.test(note.text[token.from]!) ? { ...token, key: ' ', kind: 'other' } : token

/** A footnote that the edit does not mention stays. */
function aroundFootnotes(note: Flow, hunk: Hunk): Hunk[] {
  const text = note.text.slice(hunk.from, hunk.to)
  if (!text.includes('\ufffc') || /[\n\f]/.test(text)) return [hunk]
  const spans = [...text.matchAll(/[^\ufffc]+/g)].map(({ 0: part, index }) => ({
    from: hunk.from + index,
    to: hunk.from + index + part.length,
  }))
  const cut = hunk.insert.findIndex((run) => isOpener(run.format))
  const [words, blocks] = cut < 0 ? [hunk.insert, []] : [hunk.insert.slice(0, cut), hunk.insert.slice(cut)]
  const hunks: Hunk[] = spans.map((span, index) => ({ ...span, insert: index === 0 ? words : [] }))
  // New blocks start after the footnote, which belongs to the text before it.
  const rest = hunks.length > 0 ? blocks : hunk.insert
  if (hunks.at(-1)?.to === hunk.to) hunks.at(-1)!.insert = [...hunks.at(-1)!.insert, ...rest]
  else if (rest.length > 0) hunks.push({ from: hunk.to, to: hunk.to, insert: rest })
  return hunks
}
