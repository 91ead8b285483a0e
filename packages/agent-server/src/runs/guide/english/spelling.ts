import { isFunctionWord } from '../../../story/search-query.js'
import { partsOf } from './forms.js'

const longestWord = 24
const letters = [...'abcdefghijklmnopqrstuvwxyz']

/** Words that WordNet leaves out, and contractions as they are typed without their apostrophe. */
const unlisted =
  /^(?:(?:s?he|it|that|what|who|where|when|there|here|how|let)s|(?:is|are|was|were|do|does|did|has|have|had|ca|wo|[cw]ould|should)nt|(?:i|you|we|they)(?:m|ve|d|re|ll)|(?:any|every|some|no)(?:thing|one|body)|\w+sel(?:f|ves)|during|since|until|unless|whether|without|among|against|towards?|onto|upon|else|shall|ought|because|whichever|whatever|pls|plz|pov|thx|[a-z]{1,3})$/

export const isWord = (word: string): boolean =>
  !/^[a-z]+$/.test(word) || unlisted.test(word) || isFunctionWord({ words: word }) || partsOf(word).length > 0

/** What a word becomes with one slip of the fingers put right, the likeliest slips first. */
export function respellings(word: string): string[] {
  if (word.length > longestWord) return []
  const cuts = [...word, ''].map((_, at) => [word.slice(0, at), word.slice(at)] as const)
  return [
    ...cuts.map(([head, tail]) => head + tail.slice(1, 2) + tail.slice(0, 1) + tail.slice(2)),
    ...cuts.flatMap(([head, tail]) => letters.map((letter) => head + letter + tail)),
    ...cuts.map(([head, tail]) => head + tail.slice(1)),
    ...cuts.flatMap(([head, tail]) => letters.map((letter) => head + letter + tail.slice(1))),
  ].filter((each) => each !== word)
}
