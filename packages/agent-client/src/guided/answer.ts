import type { GuideOrder } from '@inkwarden/protocol/run'
import type { ModelReply } from '../model.js'
import type { Asker } from './asker.js'
import { besideClosest, cited } from './cite.js'

type Answer = Pick<ModelReply, 'text' | 'cutOff'>

const mostTokens = 500
/** As the worked examples put it, or nearly. */
const declining =
  /^(?:the |these )?(?:passages?|text) (?:do(?:es)? ?n[o'’]t|gives? no|says? nothing)|^(?:there is no|no) (?:mention|information)/i

/** The first answer that its passages bear out. Failing that, the first that the model gave at all. */
export async function answer(
  asker: Asker,
  { request, questions = [], otherwise }: GuideOrder,
): Promise<Answer> {
  let [unproven, declined]: (Answer | undefined)[] = []
  for (const { prompt, sources } of questions) {
    const { text: whole, cutOff } = await asker.words(prompt, mostTokens)
    const text = whole.trim()
    const declines = declining.test(text)
    const proven = declines ? undefined : cited(text, request, sources)
    if (proven) return { text: proven, cutOff }
    asker.retract()
    // A request that is no question may be answered as if it were to be sorted.
    if (!text || text.startsWith('{')) continue
    if (declines) declined ??= { text: besideClosest(text, sources), cutOff }
    else unproven ??= { text: besideClosest(text, sources), cutOff }
  }
  return unproven ?? declined ?? { text: otherwise }
}
