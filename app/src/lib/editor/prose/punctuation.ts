import { typographyOf, type Typography } from '@inkwarden/protocol/document'
import { Extension, InputRule } from '@tiptap/core'
import { isFootnote, lettersOf, proseBetween } from './footnotes'

type Pair = [open: string, close: string]

/** How much of the text on either side of the cursor is read for the note's habits. */
const evidence = 6_000

/** For a note that shows no habit yet. */
const quotesByLanguage: [string[], Pair][] = [
  [
    ['de', 'cs', 'sk', 'sl', 'bg', 'lt', 'et', 'is'],
    ['„', '“'],
  ],
  [
    ['pl', 'hu', 'ro', 'hr'],
    ['„', '”'],
  ],
  [['fr'], ['«\u00a0', '\u00a0»']],
  [
    ['ru', 'uk', 'be', 'es', 'it', 'el', 'ca', 'nb', 'no'],
    ['«', '»'],
  ],
  [
    ['sv', 'fi'],
    ['”', '”'],
  ],
  [['da'], ['»', '«']],
  [['ja'], ['「', '」']],
]

const singleQuotes: Record<string, Pair> = {
  '„“': ['‚', '‘'],
  '„”': ['‚', '’'],
  '»«': ['›', '‹'],
  '«»': ['‹', '›'],
  '””': ['’', '’'],
  '「」': ['『', '』'],
}

export function quotesFor(language: string): Pair {
  const [code = ''] = language.toLowerCase().split('-')
  return quotesByLanguage.find(([codes]) => codes.includes(code))?.[1] ?? ['“', '”']
}

function isOpen(before: string, [open, close]: Pair): boolean {
  const [opener, closer] = [open.trim(), close.trim()]
  if (opener === closer) return before.split(opener).length % 2 === 0
  return before.lastIndexOf(opener) > before.lastIndexOf(closer)
}

function opens(before: string, pair: Pair): boolean {
  if (/(?:^|[\s([{])$/.test(before)) return !(pair[1].length > 1 && isOpen(before, pair))
  if (isOpen(before, pair)) return false
  return /(?:[—–:：\u3000-\u9fff，]|(?:^|\s)[“‘„«»])$/.test(before)
}

function quoted(before: string, pair: Pair): string {
  if (opens(before, pair)) return before + pair[0]
  return (pair[1].length > 1 ? before.trimEnd() : before) + pair[1]
}

/** A paragraph up to the cursor, with the punctuation that has just been typed set as `style` has it. */
export function punctuate(
  typed: string,
  { quotes = ['“', '”'], apostrophe, dash, ellipsis }: Typography,
): string {
  const before = typed.slice(0, -1)
  if (/:\/\/\S*$/.test(before.slice(-2_000))) return typed
  if (typed.endsWith('"')) return quoted(before, quotes[0] === '‘' ? ['“', '”'] : quotes)
  if (typed.endsWith("'")) {
    if (apostrophe === "'") return typed
    const pair = singleQuotes[quotes.join('').replace(/\s/g, '')] ?? ['‘', '’']
    return opens(before, pair) || isOpen(before, pair) ? quoted(before, pair) : `${before}’`
  }
  if (typed.endsWith('--')) return dash?.includes('-') ? typed : typed.slice(0, -2) + (dash?.trim() ?? '—')
  if (typed.endsWith('–-')) return `${typed.slice(0, -2)}—`
  if (typed.endsWith('...')) return typed.slice(0, -3) + (ellipsis?.trim() ?? '…')
  // Only what follows shows that a quotation mark was an apostrophe.
  return typed.replace(apostrophes, '’')
}

const apostrophes = /(?<=\p{L})[‘‹›](?=\p{L}$)|‘(?=(?:\d\ds|tis|twas|em|til|cause|n)[\s,.!?]$)/iu
const candidates = new RegExp(String.raw`(?:["']|[-–]-|\.\.\.)$|${apostrophes.source}`, 'iu')

export interface PunctuationOptions {
  enabled(): boolean
  /** Given the quotation marks that the note uses, if it has any, returns those to type. */
  quotes(found: Pair | undefined): Pair
}

/** Curls quotes and joins dashes and dots as they are typed. No input rule runs while an input method is composing. */
export function punctuation({ enabled, quotes }: PunctuationOptions): Extension {
  const rule = new InputRule({
    find: (text) =>
      enabled() && !text.endsWith('\n') && candidates.test(text) ? { index: 0, text: text.slice(-1) } : null,
    handler({ state: { tr }, range: { to } }) {
      const $to = tr.doc.resolve(to)
      const read = (from: number, end: number): string =>
        proseBetween(tr.doc, Math.max(0, from), Math.min(end, tr.doc.content.size), '\n', (leaf) =>
          isFootnote(leaf) ? '\ufffc' : '\n',
        )
      const style = typographyOf(read(to - evidence, to - 1) + read(to, to + evidence))
      const typed = lettersOf($to.parent).slice(0, $to.parentOffset)
      const set = punctuate(typed, { ...style, quotes: quotes(style.quotes) })
      if (set === typed) return null
      let same = 0
      while (same < typed.length && set[same] === typed[same]) same++
      tr.insertText(set.slice(same), $to.start() + same, to)
      return undefined
    },
  })
  // After the Markdown rules, which read `---` as a scene break.
  return Extension.create({ name: 'punctuation', priority: 90, addInputRules: () => [rule] })
}
