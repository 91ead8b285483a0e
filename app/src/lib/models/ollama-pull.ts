import { localFetch } from '@inkwarden/agent-client'
import { InkwardenError } from '@inkwarden/protocol/run'

/** Bytes, over the files that Ollama has announced so far. */
export interface PullProgress {
  completed: number
  total: number
}

interface PullLine extends Partial<PullProgress> {
  status?: string
  digest?: string
  error?: string
}

/** Has Ollama download a model. It keeps what it has fetched, so a stopped download goes on from there. */
export async function pullModel(
  baseUrl: string,
  model: string,
  signal: AbortSignal,
  onProgress: (progress: PullProgress) => void,
): Promise<void> {
  const files = new Map<string, PullProgress>()
  const failure = (reason: string): InkwardenError =>
    new InkwardenError('no_model', `Ollama could not download ${model}: ${reason}`, {
      remedy: 'Check your internet connection and free disk space, then download it again.',
    })

  for await (const { status, digest, error, completed = 0, total = 0 } of pullLines(baseUrl, model, signal)) {
    if (error) throw failure(error)
    if (status === 'success') return
    if (!digest) continue
    files.set(digest, { completed, total })
    const sum = (field: keyof PullProgress): number =>
      [...files.values()].reduce((bytes, file) => bytes + file[field], 0)
    onProgress({ completed: sum('completed'), total: sum('total') })
  }
  throw failure('it stopped before the end.')
}

/** A refusal is one JSON line too. */
async function* pullLines(baseUrl: string, model: string, signal: AbortSignal): AsyncGenerator<PullLine> {
  try {
    const headers = { 'content-type': 'application/json' }
    const response = await localFetch(`${baseUrl}/api/pull`, {
      method: 'POST',
      headers,
      body: JSON.stringify({ model }),
      signal,
    })
    const reader = response.body!.pipeThrough(new TextDecoderStream()).getReader()
    let partial = ''
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      const lines = (partial + chunk.value).split('\n')
      partial = lines.pop()!
      yield* lines.map((line) => JSON.parse(line))
    }
    if (partial) yield JSON.parse(partial)
  } catch (cause) {
    throw new InkwardenError('model_unreachable', 'The connection to Ollama broke during the download.', {
      cause,
    })
  }
}
