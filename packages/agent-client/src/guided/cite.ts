import type { GuideSource } from '@inkwarden/protocol/run'
import { among, sentencesOf, wordsOf } from './support.js'

/** On one line, with nothing that Markdown would act on. */
const quoted = (text: string, link?: string): string =>
  `> ${text
    .trim()
    .replace(/\s+/g, ' ')
    .replace(/[\\`*_[\]<>#~]|^[-+]|(?<=^\d+)[.)]/g, '\\$&')}${link ? ` (${link})` : ''}`

/** An answer, followed by the sentence that bears it out, so that the writer can check it at a glance. Undefined if none does. */
export function cited(answer: string, request: string, sources: readonly GuideSource[]): string | undefined {
  const isAsked = among(wordsOf(request))
  const told = [...new Set(wordsOf(answer))].filter(
    (word) => !isAsked(word) && !/^(?:the|and|was|[a-z]{1,2})$/.test(word),
  )
  const sentences = sources.flatMap(({ text, link }) =>
    sentencesOf(text).map((sentence) => ({ sentence, link, has: among(wordsOf(sentence)) })),
  )
  const uses = new Map(told.map((word) => [word, sentences.filter(({ has }) => has(word)).length]))
  const found = told.filter((word) => uses.get(word))
  if (found.length === 0 || found.length * 2 < told.length) return undefined
  // A word that few sentences have is likelier the answer than a name that many have, and so is one beside the question's.
  const asked = wordsOf(request).filter((word) => word.length > 3)
  const weightOf = ({ has }: (typeof sentences)[number]): number =>
    found.filter(has).reduce((sum, word) => sum + (1 + asked.filter(has).length / 4) / uses.get(word)!, 0)
  const best = sentences.reduce((one, other) => (weightOf(other) > weightOf(one) ? other : one))
  return `${answer}\n\n${quoted(best.sentence, best.link)}`
}

export function besideClosest(answer: string, [likeliest]: readonly GuideSource[]): string {
  if (!likeliest) return answer
  const opening = sentencesOf(likeliest.text).slice(0, 5).join('')
  return `${answer}\n\nThe closest passage:\n\n${quoted(opening, likeliest.link)}`
}
