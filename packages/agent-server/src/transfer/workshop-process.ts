import { Corrections, type ImportPreview } from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import { parse } from '../story/parse.js'
import type { BroughtFile } from './disk.js'
import { writeExport } from './export.js'
import { finish, preview, type ReadyImport } from './import.js'
import { recognise } from './recognise.js'
import type { Order, Outcome } from './workshop.js'

/** The body of a request, unparsed. */
export interface Upload {
  contentType: string
  body: Uint8Array
}

async function readForm({
  contentType,
  body,
}: Upload): Promise<{ files: BroughtFile[]; corrections: Corrections }> {
  let form, corrections
  try {
    form = await new Response(body as Uint8Array<ArrayBuffer>, {
      headers: { 'content-type': contentType },
    }).formData()
    corrections = JSON.parse(String(form.get('corrections') ?? '{}'))
  } catch (cause) {
    throw new InkwardenError('bad_request', 'The upload is not a form, or its corrections are not JSON.', {
      cause,
    })
  }
  const files = []
  for (const file of form.getAll('file')) {
    if (typeof file !== 'string')
      files.push({ path: file.name, bytes: new Uint8Array(await file.arrayBuffer()) })
  }
  if (files.length === 0) throw new InkwardenError('bad_request', 'The upload has no part named “file”.')
  return { files, corrections: parse(Corrections, corrections) }
}

const tasks = {
  async preview(upload: Upload): Promise<ImportPreview> {
    return preview(await recognise((await readForm(upload)).files))
  },
  async import(upload: Upload): Promise<ReadyImport> {
    const { files, corrections } = await readForm(upload)
    return finish(await recognise(files), corrections)
  },
  export: writeExport,
}
export type Tasks = typeof tasks

process.on('disconnect', () => process.exit())
process.on('message', ({ task, input }: Order) => {
  // With a callback, a server that has died meanwhile is no error.
  const answer = (outcome: Outcome): unknown => process.send!(outcome, () => {})
  const run = tasks[task] as (...input: unknown[]) => Promise<unknown>
  run(...input).then(
    (result) => answer({ result }),
    (thrown: unknown) => answer(thrown instanceof InkwardenError ? { refusal: thrown.toJSON() } : { thrown }),
  )
})
