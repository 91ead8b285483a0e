import { Preference } from '../preference.svelte'
import { quotesFor, type PunctuationOptions } from './prose/punctuation'

export const highlightAi = new Preference('highlight-ai', false)
export const smartPunctuation = new Preference('smart-punctuation', true)

/** A note with no quotation marks yet takes those last typed in its project, or else those of the browser's language. */
export function punctuationIn(projectId: string): PunctuationOptions {
  return {
    enabled: () => smartPunctuation.value,
    quotes(found) {
      const usual = new Preference(`quotes:${projectId}`, quotesFor(navigator.language))
      // Straight marks are more often a leftover of pasting than the style of a whole book.
      if (found && found[0] !== '"') usual.value = found
      return found ?? usual.value
    },
  }
}
