import { InkwardenError } from '@inkwarden/protocol/run'
import type { Model, ModelFacts, ModelReply, ModelRequest } from '../model.js'

export type Turn = Partial<ModelReply>

/** Turns in order, or a function that is given each request and its number, from 0. */
export type Script = readonly Turn[] | ((request: ModelRequest, index: number) => Turn | Promise<Turn>)

export interface ScriptedModel extends Model {
  /** Every request so far. */
  requests: ModelRequest[]
}

/** A model that says what it is told to, a word at a time, with no network. */
export function scriptedModel(script: Script, facts: Partial<ModelFacts> = {}): ScriptedModel {
  const requests: ModelRequest[] = []
  return {
    name: 'scripted',
    requests,
    describe: async () => ({ contextTokens: 128_000, tools: true, ...facts }),

    async reply(request) {
      const index = requests.push(request) - 1
      const turn = typeof script === 'function' ? await script(request, index) : script[index]
      request.signal?.throwIfAborted()
      if (!turn) throw new InkwardenError('model_failed', `The script has no turn ${index + 1}.`)
      const { text = '', calls = [] } = turn

      for (const word of text.match(/\S+\s*|\s+/g) ?? []) request.onEvent?.({ type: 'text', text: word })
      return { ...turn, text, calls }
    },
  }
}
