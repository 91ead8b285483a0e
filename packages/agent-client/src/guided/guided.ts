import {
  unmarked,
  type Guide,
  type GuideOrder,
  type Message,
  type ToolMessage,
} from '@inkwarden/protocol/run'
import type { Model, ModelReply } from '../model.js'
import { answer } from './answer.js'
import { Asker, propertiesOf } from './asker.js'
import { nextPart, shortfall, type Drafted } from './draft.js'
import { fill, type Call } from './fill.js'

const sortTokens = 40
/** The chat's history is never sent, so the loop need not fit it to the real context. */
const unlimitedContext = 10_000_000

type Reply = Omit<ModelReply, 'usage'>

/** Where a run has got to. It is stored with each call, so a run that waited for a card goes on from there. */
interface Place {
  order: number
  change: string
  /** What the earlier orders came to. */
  account: string[]
  retried?: boolean
  drafted?: Drafted
}

interface Made {
  place: Place
  call: Call
  result: ToolMessage
}

/** The calls made since the request, with their results. */
function madeIn(messages: readonly Message[]): Made[] {
  const since = messages.slice(
    messages.findLastIndex((message) => message.role === 'user' && !message.aside) + 1,
  )
  const results = since.filter((message) => message.role === 'tool')
  return since.flatMap((message) => {
    if (message.role !== 'assistant') return []
    const [call] = message.calls
    const place = message.replay?.guided as Place | undefined
    const result = results.find(({ callId }) => callId === call?.id)
    return place && call && result ? [{ place, call, result }] : []
  })
}

const calling = (call: Call, place: Place): Reply => ({ text: '', calls: [call], replay: { guided: place } })

/** One turn of the loop, made of a few narrow calls to the real model. A string is what an order came to. */
class Turn {
  readonly #asker: Asker
  readonly #orders: GuideOrder[]
  #cutOff: boolean | undefined

  constructor(asker: Asker, guide: Guide) {
    this.#asker = asker
    this.#orders = [guide, ...(guide.later ?? [])]
  }

  async take(made: readonly Made[]): Promise<Reply> {
    const last = made.at(-1)
    const account = [...(last?.place.account ?? [])]
    if (last) {
      const outcome = await this.#goOn(last, made)
      if (typeof outcome !== 'string') return outcome
      account.push(outcome)
    }
    for (const [index, order] of this.#orders.entries()) {
      if (last && index <= last.place.order) continue
      const outcome = await this.#begin(order, { order: index, account })
      if (typeof outcome !== 'string') return outcome
      account.push(outcome)
    }
    return { text: unmarked(account.join('\n\n')), calls: [], cutOff: this.#cutOff }
  }

  async #begin(order: GuideOrder, from: Omit<Place, 'change'>): Promise<Reply | string> {
    const change = order.certain ?? (await this.#sort(order))
    const form = change === undefined ? undefined : order.changes[change]
    if (change === undefined || form === undefined) return this.#answer(order)
    if (typeof form !== 'string' && form.draft) {
      const part = await nextPart(this.#asker, order.request, { ...form, draft: form.draft }, [])
      return part
        ? calling(part.call, { ...from, change, drafted: part.drafted })
        : 'The model wrote nothing new, so nothing was changed. Say more of what should happen.'
    }
    const call = await fill(this.#asker, order, form)
    return typeof call === 'string' ? call : calling(call, { ...from, change })
  }

  /** What happened is the server's to say, so an order ends on its result with no further model call. */
  async #goOn({ place, call, result }: Made, made: readonly Made[]): Promise<Reply | string> {
    const order = this.#orders[place.order]
    const form = order?.changes[place.change]
    const saved = made
      .filter((each) => each.place.order === place.order && !each.result.failed)
      .map((each) => each.call)
    const unchanged = saved.length > 0 ? 'The draft stopped part of the way.' : 'Nothing was changed.'
    if (!order || typeof form !== 'object') return result.failed ? unchanged : result.text
    const { draft } = form
    if (!result.failed) {
      if (!draft) return result.text
      const part = await nextPart(this.#asker, order.request, { ...form, draft }, saved, place.drafted)
      return part
        ? calling(part.call, { ...place, drafted: part.drafted })
        : result.text + shortfall(draft, saved)
    }
    const mayDiffer = !place.retried && !draft && propertiesOf(form.schema).length > 0
    const again = mayDiffer ? await fill(this.#asker, order, form, result.text) : ''
    return typeof again === 'string' || JSON.stringify(again.arguments) === JSON.stringify(call.arguments)
      ? `${unchanged} ${result.text}`
      : calling(again, { ...place, retried: true })
  }

  /** Undefined for a question. Anything unclear is a question, because a question changes nothing. */
  async #sort({ sort, changes }: GuideOrder): Promise<string | undefined> {
    if (sort === undefined) return undefined
    const names = Object.keys(changes)
    const properties = {
      kind: { type: 'string', enum: ['question', 'change'] },
      action: { type: 'string', enum: ['answer', ...names] },
    }
    const schema = { type: 'object', properties, required: ['kind', 'action'] }
    const { kind, action } = (await this.#asker.json(sort, schema, sortTokens)) ?? {}
    if (kind !== 'change') return undefined
    return names.length === 1 ? names[0] : names.find((name) => name === action)
  }

  async #answer(order: GuideOrder): Promise<string> {
    const { text, cutOff } = await answer(this.#asker, order)
    if (this.#orders.length > 1) this.#asker.retract()
    else this.#cutOff = cutOff
    return text
  }
}

/**
 * Lets a weak model, or one without tool calling, handle the one request that `guide` was made for. It sorts the
 * request, then either answers from passages with no tools in reach, or fills in the form for one kind of change.
 * To the loop it is an ordinary model that makes ordinary calls.
 */
export function guided(model: Model, guide: Guide): Model {
  return {
    name: model.name,
    describe: async (signal) => ({ ...(await model.describe(signal)), contextTokens: unlimitedContext }),
    async reply(request) {
      const asker = new Asker(model, guide, request)
      return { ...(await new Turn(asker, guide).take(madeIn(request.messages))), usage: asker.usage }
    },
  }
}
