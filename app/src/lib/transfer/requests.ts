import { apiClient, type Api } from '@inkwarden/agent-client/api'
import type { Corrections, ExportFormat } from '@inkwarden/protocol'
import { apiThrough } from '../api'
import type { ChosenFile } from './chosen-files'

/** Calls a route with files as its body. Unlike fetch, XMLHttpRequest tells what share of them has been sent. */
export function uploader(
  files: readonly ChosenFile[],
  corrections: Corrections,
  onprogress: (share: number) => void,
): Api {
  const form = new FormData()
  for (const { path, file } of files) form.append('file', file, path)
  form.append('corrections', JSON.stringify(corrections))
  return apiClient('', {
    fetch: (address, init) =>
      new Promise((resolve, reject) => {
        const request = new XMLHttpRequest()
        init?.signal?.throwIfAborted()
        init?.signal?.addEventListener('abort', () => request.abort())
        request.upload.onprogress = ({ loaded, total }) => onprogress(loaded / total)
        request.onload = () => resolve(new Response(request.responseText, { status: request.status }))
        request.onerror = request.onabort = reject
        request.open('POST', String(address))
        request.send(form)
      }),
  })
}

function nameIn(disposition: string | null): string {
  const [, encoded] = /filename\*=UTF-8''([^;]+)/.exec(disposition ?? '') ?? []
  return encoded ? decodeURIComponent(encoded) : (/filename="?([^"]+)/.exec(disposition ?? '')?.[1] ?? '')
}

/** Has the browser save an export, once all of it has arrived. A plain link would save a refusal as the book. */
export async function download(project: string, format: ExportFormat, signal: AbortSignal): Promise<void> {
  const saver = apiThrough(async (address, init) => {
    const response = await fetch(address, init)
    if (!response.ok) return response
    const link = document.createElement('a')
    link.href = URL.createObjectURL(await response.blob())
    link.download = nameIn(response.headers.get('content-disposition'))
    link.click()
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000)
    return Response.json(null)
  })
  await saver('GET /api/projects/:project/export', { params: { project }, query: { format }, signal })
}
