import type { Api } from '@inkwarden/agent-client/api'
import type { AssetKind } from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import { apiThrough } from '../api'
import type { Project } from '../project/project.svelte'
import { Task } from '../ui'

/** A client whose requests carry this in place of JSON. */
export function sending(body: File | FormData, branchId: string): Api {
  const headers: HeadersInit = body instanceof File ? { 'content-type': 'application/octet-stream' } : {}
  return apiThrough((address, init) => fetch(address, { ...init, headers, body }), branchId)
}

/** Files on their way to the server. */
export class Upload extends Task {
  /** Such as `2 of 5`, while there are several. */
  progress: string | undefined = $state()
  #controller: AbortController | undefined

  /** Sends each file in turn. One that is refused does not hold up the rest. Never rejects. */
  async each(
    files: readonly File[],
    send: (file: File, signal: AbortSignal) => Promise<unknown>,
  ): Promise<void> {
    if (this.busy || files.length === 0) return
    const { signal } = (this.#controller = new AbortController())
    await this.run(async () => {
      const refused: { name: string; error: InkwardenError }[] = []
      for (const [index, file] of files.entries()) {
        this.progress = files.length > 1 ? `${index + 1} of ${files.length}` : undefined
        try {
          await send(file, signal)
        } catch (error) {
          if (signal.aborted) break
          if (files.length === 1 || !(error instanceof InkwardenError)) throw error
          refused.push({ name: file.name, error })
        }
      }
      if (!refused[0]) return
      const message = refused.map(({ name, error }) => `“${name}”: ${error.message}`).join(' ')
      throw new InkwardenError(refused[0].error.code, message, refused[0].error)
    })
    this.progress = undefined
  }

  stop(): void {
    this.#controller?.abort()
  }
}

/** Adds a file to the library and gives its asset's id. When it resolves, `project.story` holds the asset. */
export async function addToLibrary(
  project: Project,
  file: File,
  { kind, signal }: { kind?: AssetKind; signal?: AbortSignal } = {},
): Promise<string> {
  const { asset } = await sending(file, project.branchId)('POST /api/projects/:project/assets', {
    params: { project: project.id },
    query: { name: file.name.replace(/\.\w{2,4}$/, ''), kind },
    signal,
  })
  await project.refresh()
  return asset
}
