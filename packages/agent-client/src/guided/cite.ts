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
  const [best] = sources
    .flatMap(({ text, link }) =>
      sentencesOf(text).map((sentence) => ({
        sentence,
        link,
        count: told.filter(among(wordsOf(sentence))).length,
      })),
    )
    .sort((a, b) => b.count - a.count)
  return best && best.count > 0 && best.count * 2 >= told.length
    ? `${answer}\n\n${quoted(best.sentence, best.link)}`
    : undefined
}

export function besideClosest(answer: string, [likeliest]: readonly GuideSource[]): string {
  if (!likeliest) return answer
  const opening = sentencesOf(likeliest.text).slice(0, 5).join('')
  return `${answer}\n\nThe closest passage:\n\n${quoted(opening, likeliest.link)}`
}
