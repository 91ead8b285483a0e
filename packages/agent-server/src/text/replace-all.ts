import type { ReplacedPassage } from '@inkwarden/protocol'
import type * as Y from 'yjs'
import { applyStep, changeOf, type Stamp, type TextChange } from './change.js'
import { exactKey, matchTokens, tokensOf } from './diff.js'
import { readFlow } from './document.js'
import { flowOfRuns, nodeRun, runsOf, same, untracked, type Flow, type Span } from './flow.js'
import { hunksBetween, type Hunk } from './hunks.js'
import { propose } from './propose.js'
import { joinNeighbours, keepOneParagraph, removal } from './removal.js'
import { suggestionId, viewOf } from './suggestions.js'
import { typesetFlow, typographyOf, type Typography } from './typography.js'
import type { Occurrence, Words } from './wording.js'
import { wholeCharacter } from './words.js'

interface Footnote {
  at: number
  text: string
  occurrences: Occurrence[]
}

/** A footnote is Markdown, in which an address is not prose. */
function footnotesWith(view: Flow, words: Words): Footnote[] {
  return [...view.text.matchAll(/\ufffc/g)].flatMap(({ index: at }) => {
    const text = String(view.formats[at]!.attrs.text ?? '')
    const prose = text.replace(/\]\([^)\s]*\)|\b(?:https?:\/\/|mailto:)\S+/g, (address) =>
      '\n'.repeat(address.length),
    )
    const occurrences = words.in(prose)
    return occurrences.length > 0 ? { at, text, occurrences } : []
  })
}

const reach = 50

function passageOf(text: string, { from, to, found, becomes }: Occurrence): ReplacedPassage {
  const before = text.slice(wholeCharacter(text, Math.max(0, from - reach)), from)
  const after = text.slice(to, wholeCharacter(text, to + reach))
  const lead =
    /[\n\f]/.test(before) || from <= reach
      ? before.replace(/^[^]*[\n\f]/, '')
      : before.replace(/^(?:\S{0,20}\s)?/, '…')
  const trail =
    /[\n\f]/.test(after) || to + reach >= text.length
      ? after.replace(/[\n\f][^]*/, '')
      : after.replace(/(?:\s\S{0,20})?$/, '…')
  const shown = (part: string): string => part.replaceAll('\ufffc', '').replaceAll('\v', ' ')
  return { before: shown(lead), found, becomes, after: shown(trail) }
}

/** Each form in which the words occur in a note, footnotes included, and the first few places. */
export function occurrencesIn(
  view: Flow,
  words: Words,
  shown: number,
): { forms: string[]; passages: ReplacedPassage[] } {
  const all = [{ text: view.text, occurrences: words.in(view.text) }, ...footnotesWith(view, words)].flatMap(
    ({ text, occurrences }) => occurrences.map((occurrence) => ({ text, occurrence })),
  )
  return {
    forms: all.map(({ occurrence }) => occurrence.found),
    passages: all.slice(0, shown).map(({ text, occurrence }) => passageOf(text, occurrence)),
  }
}

/** New words take the marks that all of the old ones have, and words that both have stay as they are. */
function rewording(view: Flow, occurrence: Occurrence, typography: Typography): Hunk[] {
  const { from, to, becomes } = occurrence
  const formats = runsOf(view, from, to).map(({ format }) => untracked(format))
  const shared = Object.entries(formats[0]!.attrs).filter(([name, value]) =>
    formats.every(({ attrs }) => same(attrs[name], value)),
  )
  const given = flowOfRuns([{ text: becomes, format: { attrs: Object.fromEntries(shared) } }])
  // Replacing punctuation is about the very characters.
  const next = /\p{L}['"]|['"]\p{L}/u.test(becomes)
    ? typesetFlow(given, typography, view.text[from - 1], view.text[to])
    : given
  const whole: Span = { from: 0, to: next.text.length }
  const kept = matchTokens(tokensOf(view, occurrence, exactKey), tokensOf(next, whole, exactKey), false)
  return hunksBetween([view, occurrence], [next, whole], kept, new Set())
}

function removals(view: Flow, occurrences: Span[]): Hunk[][] {
  let end = 0
  return joinNeighbours(view, occurrences).map((span) => {
    // Two deletions can both lay claim to the space between them.
    const hunks = removal(view, span, true).map((hunk) => ({
      ...hunk,
      from: Math.max(hunk.from, Math.min(end, hunk.to)),
    }))
    end = hunks.at(-1)?.to ?? end
    return hunks
  })
}

/** Changes the words wherever they are in a note. As suggestions, each place is decided on its own. */
export function replaceWords(doc: Y.Doc, words: Words, stamp: Stamp): TextChange | undefined {
  const note = readFlow(doc)
  const view = viewOf(note, 'proposed')
  const typography = typographyOf(view.text)
  const occurrences = words.in(view.text)
  const inText = words.deletes
    ? removals(view, occurrences)
    : occurrences.map((occurrence) => rewording(view, occurrence, typography))
  const inFootnotes = footnotesWith(view, words).map(({ at, text, occurrences }): Hunk[] => {
    const escaped = occurrences.map((each) => ({
      ...each,
      becomes: each.becomes.replace(/[\\*_[\]<`~=]/g, '\\$&'),
    }))
    const changed = words.reword(text, escaped)
    return [{ from: at, to: at + 1, insert: changed ? [nodeRun('footnote', { text: changed })] : [] }]
  })
  const groups = [...inText, ...inFootnotes]
    .filter((hunks) => hunks.length > 0)
    .sort((a, b) => a[0]!.from - b[0]!.from)
  if (groups.length === 0) return undefined
  const proposals = keepOneParagraph(view, groups).map((hunks, index) => ({
    id: suggestionId(stamp.op, index + 1),
    hunks,
  }))
  return changeOf(stamp, [applyStep(doc, note, propose(note, view, proposals, stamp), stamp)])
}
