import { locate, streamOf, type Range } from '../../../story/search-words.js'
import { cutAt } from '../../../tools/pages.js'
import type { Line } from './passages.js'

/** Where a quote stands in a passage. */
export interface Quoted extends Range {
  line: Line
}

const longestShown = 160

/** Where some words first stand in a text, whatever their case, accents and punctuation. */
export function findWords(text: string, words: string, stream: string = streamOf(text)): Range | undefined {
  const sought = streamOf(words)
  const at = sought.trim() ? stream.indexOf(sought) : -1
  return at < 0 ? undefined : locate(text, stream, [{ start: at + 1, end: at + sought.length - 1 }])[0]
}

/** Gives where a quote stands. One that skips words or spans paragraphs has a place for each part that is found. */
export function quoteFinder(lines: readonly Line[]): (quote: string) => Quoted[] {
  const streams = lines.map(({ text }) => streamOf(text))
  return (quote) =>
    quote.split(/\n|…|\.\.\./).flatMap((part) => {
      const sought = streamOf(part)
      const index = streams.findIndex((stream) => stream.includes(sought))
      const line = lines[index]
      const range = line && findWords(line.text, part, streams[index])
      return range ? { line, ...range } : []
    })
}

/** The book's own words around a fact: the quote, filled out if it is very short and cut if it is very long. */
export function wordsAround({ line: { text }, ...quote }: Quoted, fact: Range): string {
  const reach = quote.end - quote.start < 25 ? 40 : 0
  const from = Math.max(0, Math.min(quote.start, fact.start) - reach, fact.start - longestShown / 2)
  const start =
    from === quote.start || from === 0
      ? from
      : Math.min(fact.start, text.indexOf(' ', from) + 1 || fact.start)
  const wanted = Math.min(quote.end + reach - start, longestShown)
  const end = start + wanted === quote.end ? quote.end : cutAt(text, start, wanted)
  return text.slice(start, Math.max(end, fact.end)).replace(/\s+/g, ' ').trim()
}

/** Speech that goes on in the next paragraph is not closed. */
const speech =
  /“[^”]*”?|„[^“”]*[“”]?|«[^»]*»?|»[^«]*«?|「[^」]*」?|"[^"]*"?|(?<![\p{L}\p{N}])[‘'](?=\p{L})[^]*?(?:[’'](?!\p{L})|$)|^\s*[—―–][^]*/gu

/** A paragraph with spaces in place of what is spoken or quoted in it. */
export const narrationOf = (text: string): string => text.replace(speech, ({ length }) => ' '.repeat(length))
