import { InkwardenError, type GuidedCause, type ModelCheck, type ModelTest } from '@inkwarden/protocol/run'
import { runAgent } from './loop/run-agent.js'
import type { Tool } from './loop/tools.js'
import type { Model, ModelFacts } from './model.js'
import { createModel } from './providers/create-model.js'
import type { ModelOptions } from './providers/dialect.js'

export interface TestOptions extends ModelOptions {
  /** A second model on the same server. */
  fastModel?: string
}

const enoughContext = 8_192
const enoughParameters = 3.5e9

const count = (tokens: number): string => tokens.toLocaleString('en')

/** Only Ollama is told a context size. Any other server has one of its own, which is what a test is after. */
function probeModel(options: ModelOptions): Model {
  const contextTokens = options.provider === 'ollama' ? options.contextTokens : undefined
  return createModel({ ...options, contextTokens, retries: 1 })
}

export function guidedCause({ tools, parameters = Infinity }: ModelFacts): GuidedCause | false {
  if (tools === false) return 'no-tools'
  return parameters < enoughParameters && 'small'
}

/** Whether a model needs guided turns, going only by what its server says of it. It spends no tokens. */
export async function guidanceFor(options: ModelOptions, signal?: AbortSignal): Promise<GuidedCause | false> {
  return guidedCause(await probeModel(options).describe(signal))
}

/**
 * Tries a model's settings: a tiny call on each model, one tool call, and the context size. Rejects with an
 * `InkwardenError` if the main model cannot be used at all; any lesser finding is a line of the report.
 */
export async function testModel(options: TestOptions, signal?: AbortSignal): Promise<ModelTest> {
  const model = probeModel(options)
  const facts = await model.describe(signal)
  const checks = [await answers('answer', model, signal)]
  const callFault = await toolCallFault(model, signal)
  checks.push(toolCallCheck(callFault), contextCheck(facts, options.contextTokens))

  // Last, because a local server may unload one model to load another.
  if (options.fastModel && options.fastModel !== options.model) {
    const fast = probeModel({ ...options, model: options.fastModel })
    const failed = (error: unknown): ModelCheck => {
      if (!(error instanceof InkwardenError)) throw error
      const text = `The fast model did not answer. ${error.message}`
      return { name: 'fast-answer', result: 'failed', text, remedy: error.remedy }
    }
    checks.push(await answers('fast-answer', fast, signal).catch(failed))
  }
  // A call that was made outweighs a server's word that the model cannot make one.
  const cause = guidedCause({ ...facts, tools: callFault ? facts.tools : true })
  return { checks, guided: cause === 'no-tools' ? cause : (callFault ?? cause) }
}

async function answers(name: ModelCheck['name'], model: Model, signal?: AbortSignal): Promise<ModelCheck> {
  const messages = [{ role: 'user', text: 'Reply with the one word: ready' }] as const
  // A model that reasons first needs room for more than the word.
  const { text, cutOff } = await model.reply({ messages, maxTokens: 256, signal })
  if (text.trim() || cutOff) return { name, result: 'passed', text: `${model.name} answers.` }
  return {
    name,
    result: 'warning',
    text: `${model.name} gave an empty answer.`,
    remedy: 'Check that it is a chat model.',
  }
}

/** The call goes through the loop, so it passes exactly when a run would have accepted it. */
async function toolCallFault(model: Model, signal?: AbortSignal): Promise<GuidedCause | undefined> {
  let called = false
  const tool: Tool = {
    name: 'find_note',
    description: 'Finds a note by its title.',
    parameters: { type: 'object', properties: { title: { type: 'string' } }, required: ['title'] },
    execute: ({ title }) => (called ||= /harbour/i.test(String(title))),
  }
  const prompt = 'Use the find_note tool to find the note titled Harbour.'
  const { error } = await runAgent({ model, prompt, tools: [tool], maxSteps: 1, maxTokens: 1_024, signal })
  signal?.throwIfAborted()
  if (error?.code === 'model_lacks_tools') return 'no-tools'
  // A busy or broken server says nothing about the model.
  if (error && error.code !== 'cut_off') throw new InkwardenError(error.code, error.message, error)
  return called ? undefined : 'failed-call'
}

function toolCallCheck(fault: GuidedCause | undefined): ModelCheck {
  const name = 'tool-call'
  if (!fault) return { name, result: 'passed', text: 'It calls tools.' }
  const text =
    fault === 'no-tools' ? 'It has no tool calling.' : 'It did not make the tool call that it was asked for.'
  return { name, result: 'warning', text, remedy: 'Use Guided, or choose a stronger model.' }
}

function contextCheck({ contextTokens: real, assumed }: ModelFacts, chosen: number | undefined): ModelCheck {
  const name = 'context'
  const size = assumed ? (chosen ?? real) : Math.min(chosen ?? real, real)
  const text = assumed
    ? `The server does not say how large its context is, so it is taken to be ${count(size)} tokens.`
    : `Its context is ${count(size)} tokens.`
  if (size < enoughContext) {
    const remedy = `Under ${count(enoughContext)}, the agent can hold little of your story at once. Raise it here or in the model server, or choose another model.`
    return { name, result: 'warning', text, remedy }
  }
  if (chosen && chosen > size) {
    return {
      name,
      result: 'warning',
      text,
      remedy: `That is less than the ${count(chosen)} set here. Lower or clear the context size.`,
    }
  }
  return {
    name,
    result: 'passed',
    text,
    ...(assumed && !chosen && { remedy: 'Set the context size if you know it.' }),
  }
}
