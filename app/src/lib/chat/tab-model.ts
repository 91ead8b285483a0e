import type { Model } from '@inkwarden/agent-client'
import { InkwardenError } from '@inkwarden/protocol/run'
import { modelState } from '../models/model-state.svelte'

/** The model that this tab is to call for a run, if any. For one that does not answer, it rejects with the diagnosis. */
export async function tabModel(
  projectId: string,
  tour: boolean | undefined,
  signal: AbortSignal,
  { fast = false } = {},
): Promise<Model | undefined> {
  if (tour) return (await import('./tour-model')).tourModel()
  // Another tab may have changed the settings.
  await modelState.load(projectId)
  if (modelState.choice?.calledBy !== 'browser') return undefined
  const model = modelState.browserModel({ fast })
  try {
    await model.describe(signal)
    return model
  } catch (cause) {
    if (signal.aborted || !(cause instanceof InkwardenError)) throw cause
    const error = await modelState.explain(cause.toJSON())
    throw new InkwardenError(error.code, error.message, error)
  }
}
