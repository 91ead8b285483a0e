import { guidedCause, type Model } from '@inkwarden/agent-client'
import type { ModelChoice, RunRequest } from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import type { Models, OpenModel } from '../models/models.js'

/** Everything works at this size, so it is what we assume of a model that does not say. */
const leastContextTokens = 8_192
const describeMilliseconds = 5_000

/** The model that a run is to use, and where its loop will therefore be. */
export interface Engine {
  name: string
  place: 'browser' | 'server'
  contextTokens: number
  guided: boolean
  source?: ModelChoice['source']
  /** Present when the server calls it. */
  model?: Model
}

export async function engineFor(
  models: Models,
  userId: string,
  projectId: string,
  request: Pick<RunRequest, 'tour' | 'contextTokens'>,
  given?: OpenModel,
): Promise<Engine> {
  if (request.tour)
    return { name: 'Scripted tour', guided: false, place: 'browser', contextTokens: leastContextTokens }
  const choice = given?.choice ?? (await models.choice(userId, projectId))
  if (!choice) throw new InkwardenError('no_model', 'No model is set up yet.')
  const { model: name, source } = choice
  if (choice.calledBy === 'browser') {
    return {
      name,
      source,
      place: 'browser',
      guided: choice.guided ?? false,
      contextTokens: request.contextTokens ?? choice.contextTokens ?? leastContextTokens,
    }
  }
  const { model } = given ?? (await models.open(userId, projectId))
  // If the model server is down, the loop finds that out too, and the run keeps the message along with the reason.
  const described = await model.describe(AbortSignal.timeout(describeMilliseconds)).catch(() => undefined)
  return {
    name,
    source,
    place: 'server',
    model,
    guided: choice.guided ?? Boolean(described && guidedCause(described)),
    contextTokens: described?.contextTokens ?? leastContextTokens,
  }
}
