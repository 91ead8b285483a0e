import { diagnoseConnection, listModels, localFetch, type Diagnosis } from '@inkwarden/agent-client'
import type { LocalServer } from '@inkwarden/protocol'
import { errorBody } from '../api'

/** What is at a local server's address: its models, a problem, or with neither, nothing. */
export interface Finding extends LocalServer {
  models?: string[]
  problem?: Diagnosis
}

/** Looks from this tab, since "local" means the writer's computer. Sends no key. */
export async function lookFor(server: LocalServer, signal: AbortSignal): Promise<Finding> {
  const problem = await diagnoseConnection(server, signal)
  if (problem) return problem.code === 'model_unreachable' ? server : { ...server, problem }
  try {
    const models = await listModels({ ...server, fetch: localFetch }, signal)
    // LM Studio comes with an embedding model, which cannot chat. Ollama's cloud models run on its servers.
    return { ...server, models: models.map(({ id }) => id).filter((name) => !/embed|[:-]cloud$/i.test(name)) }
  } catch (error) {
    signal.throwIfAborted()
    return { ...server, problem: errorBody(error) }
  }
}
