import {
  diagnoseConnection,
  guidanceFor,
  listModels,
  testModel,
  type Diagnosis,
} from '@inkwarden/agent-client'
import type { ModelEndpointInput, ModelSettingsInput } from '@inkwarden/protocol'
import { InkwardenError, type ModelTest } from '@inkwarden/protocol/run'
import { api } from '../api'
import { addressOf, modelState } from './model-state.svelte'

/** This tab cannot reach a model server, and has found out why. */
export class ConnectionFailure extends Error {
  readonly diagnosis: Diagnosis

  constructor(diagnosis: Diagnosis) {
    super(diagnosis.message)
    this.diagnosis = diagnosis
  }
}

/** Work that this tab does with a model server. If the server cannot be reached, rejects with the diagnosis. */
export async function fromTab<Result>(
  input: ModelEndpointInput,
  signal: AbortSignal,
  work: () => Promise<Result>,
): Promise<Result> {
  try {
    return await work()
  } catch (error) {
    if (!(error instanceof InkwardenError) || error.code !== 'model_unreachable') throw error
    const diagnosis = await diagnoseConnection(
      { provider: input.provider, baseUrl: addressOf(input) },
      signal,
    )
    throw diagnosis ? new ConnectionFailure(diagnosis) : error
  }
}

/** Asked afresh before each request, since the answer decides where a key may go. */
async function serverCalls(input: ModelEndpointInput, signal: AbortSignal): Promise<boolean> {
  const { calledBy } = await api('GET /api/model/caller', { query: { url: addressOf(input) }, signal })
  return calledBy === 'server'
}

export async function modelsAt(body: ModelEndpointInput, signal: AbortSignal): Promise<string[]> {
  if (await serverCalls(body, signal)) return (await api('POST /api/model/list', { body, signal })).models
  const listed = await fromTab(body, signal, () => listModels(modelState.browserEndpoint(body), signal))
  return listed.map(({ id }) => id)
}

export async function test(body: ModelSettingsInput, signal: AbortSignal): Promise<ModelTest> {
  if (await serverCalls(body, signal)) return api('POST /api/model/test', { body, signal })
  return fromTab(body, signal, () => testModel(modelState.browserEndpoint(body), signal))
}

/**
 * Saves settings. If Guided has not been settled by Test or by hand, it follows what the model's server says. A
 * server that is off does not stop the save.
 */
export async function save(body: ModelSettingsInput): Promise<void> {
  if (body.guided !== undefined) return modelState.save(body)
  const signal = AbortSignal.timeout(5_000)
  const ask = async (): Promise<ModelTest['guided']> =>
    (await serverCalls(body, signal))
      ? (await api('POST /api/model/guidance', { body, signal })).guided
      : guidanceFor(modelState.browserEndpoint(body), signal)
  const cause = await ask().catch(() => undefined)
  if (cause === undefined) return modelState.save(body)
  return modelState.save({ ...body, guided: !!cause, guidedReason: cause || undefined })
}
