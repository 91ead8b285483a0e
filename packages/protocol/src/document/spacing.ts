import { ideographs } from './words.js'

/** Scripts that put no space between words, and their punctuation. */
const unspaced = new RegExp(
  String.raw`[${ideographs}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}\u3000-\u303f\uff00-\uffef]`,
  'u',
)

/** Whether a space belongs between a text and the words that run on from it. A footnote, as U+FFFC, clings to its word. */
export function spaceBetween(left: string, right: string): boolean {
  const [end, start] = [[...left.slice(-2)].at(-1) ?? '', [...right.slice(0, 2)][0] ?? '']
  if (unspaced.test(end + start) || /(?:^|\s)["'“‘„«]$/.test(left.slice(-2))) return false
  return /[^\s([—–-]/.test(end) && /[^\s,.;:!?…)\]”’\ufffc]/.test(start)
}
