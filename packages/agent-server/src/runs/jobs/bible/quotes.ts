import { sentenceAt } from '../../../story/links-prose.js'
import { locate, streamOf, type Range } from '../../../story/search-words.js'
import type { Line } from './passages.js'

/** Where a quote stands in a passage. */
export interface Quoted extends Range {
  line: Line
}

/** In characters. */
const shown = { least: 20, most: 160 }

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

/** A quote, filled out to its sentence. */
export function wholeSentence({ line, ...quote }: Quoted): Quoted {
  const { sentence, start } = sentenceAt(line, quote)
  return { line, start: quote.start - start, end: quote.start - start + sentence.length }
}

/** The book's own words for a fact: its quote or, if that says too little or too much, its sentence. */
export function wordsAround({ line, ...quote }: Quoted, fact: Range): string {
  const words = line.text.slice(Math.min(quote.start, fact.start), Math.max(quote.end, fact.end))
  return words.length >= shown.least && words.length <= shown.most ? words : sentenceAt(line, fact).sentence
}

/** Speech that goes on in the next paragraph is not closed. */
const speech =
  /“[^”]*”?|„[^“”]*[“”]?|«[^»]*»?|»[^«]*«?|「[^」]*」?|"[^"]*"?|(?<![\p{L}\p{N}])[‘'](?=\p{L})[^]*?(?:[’'](?!\p{L})|$)|^\s*[—―–][^]*/gu

/** A paragraph with spaces in place of what is spoken or quoted in it. */
export const narrationOf = (text: string): string => text.replace(speech, ({ length }) => ' '.repeat(length))
