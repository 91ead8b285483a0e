import { exportFormats, importLimits, type ExportFormat } from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import { raw, Router, type Request, type Response } from 'express'
import { promisify } from 'node:util'
import { z } from 'zod'
import { workspaceRoleOf } from '../accounts/access.js'
import { readProject, storeProject } from '../authority/planting.js'
import type { Services } from '../services.js'
import { parse } from '../story/parse.js'
import { bookOf, outsideBook } from '../transfer/manuscript.js'
import { checkUploadSize } from '../transfer/refusals.js'
import type { Upload } from '../transfer/workshop-process.js'
import { Workshop } from '../transfer/workshop.js'
import { route, signedIn } from './route.js'

const Answer = z.object({ own: z.enum(['true', 'false']).transform((own) => own === 'true') })
const Format = z.object({ format: z.enum(exportFormats) })

const files: Record<ExportFormat, { extension: string; type: string }> = {
  md: { extension: 'md', type: 'text/markdown; charset=utf-8' },
  docx: {
    extension: 'docx',
    type: 'application/vnd.openxmlformats-officedocument.wordprocessingml.document',
  },
  epub: { extension: 'epub', type: 'application/epub+zip' },
  ink: { extension: 'ink', type: 'text/plain; charset=utf-8' },
  archive: { extension: 'inkwarden', type: 'application/octet-stream' },
}

/** Each holds a whole file in memory while it waits its turn. */
const mostAtOnce = 3
/** For everyone's uploads together. Those of the usual size are let in regardless, so that nobody can hold them up. */
const held = { mostBytes: 2 * importLimits.upload, usualBytes: 5 * 2 ** 20 }
const readBody = promisify(raw({ type: 'multipart/form-data', limit: importLimits.upload, inflate: false }))

/** A name that every file system takes. */
function fileName(title: string, format: ExportFormat): string {
  const stem = [...title.replace(/[<>:"/\\|?*%\p{Cf}]+/gu, ' ').replace(/^[. ]+/, '')].slice(0, 60).join('')
  return `${stem.replace(/\s+/g, ' ').trim() || 'Untitled'}.${files[format].extension}`
}

export function transferRoutes({ database, authority }: Services): Router {
  const router = Router()
  const workshop = new Workshop()
  const underWay = new Map<string, number>()
  let heldBytes = 0

  /** `signal` is aborted when the caller goes away, as the app does on Stop. */
  async function transfer(
    userId: string,
    response: Response,
    work: (signal: AbortSignal) => Promise<unknown>,
  ): Promise<void> {
    const count = underWay.get(userId) ?? 0
    if (count >= mostAtOnce) {
      const remedy = 'Wait for one to finish.'
      throw new InkwardenError('rate_limited', `You have ${count} imports or exports under way.`, { remedy })
    }
    underWay.set(userId, count + 1)
    const gone = new AbortController()
    response.once('close', () => gone.abort())
    try {
      await work(gone.signal)
    } catch (error) {
      if (!gone.signal.aborted) throw error
    } finally {
      const left = underWay.get(userId)! - 1
      if (left > 0) underWay.set(userId, left)
      else underWay.delete(userId)
    }
  }

  function makeRoom(bytes: number, response: Response): void {
    if (bytes <= held.usualBytes || response.closed) return
    if (heldBytes + bytes > held.mostBytes) {
      const remedy = 'Try again in a minute.'
      throw new InkwardenError('rate_limited', 'The server is busy with other large imports.', { remedy })
    }
    heldBytes += bytes
    response.once('close', () => (heldBytes -= bytes))
  }

  /** A form needs no preflight, so it is the Origin check that keeps other sites' pages from sending one. */
  async function receive(request: Request<{ workspace: string }>, response: Response): Promise<Upload> {
    await workspaceRoleOf(database.sql, response.locals.userId, request.params.workspace)
    checkUploadSize('The upload', Number(request.headers['content-length'] ?? 0))
    makeRoom(Number(request.headers['content-length'] ?? importLimits.upload), response)
    await readBody(request, response)
    if (!Buffer.isBuffer(request.body))
      throw new InkwardenError('bad_request', 'Send the files as multipart/form-data.')
    return { contentType: request.headers['content-type']!, body: request.body }
  }

  router.post('/api/workspaces/:workspace/imports/preview', (request, response) =>
    transfer(signedIn(response.locals.userId), response, async (signal) => {
      response.json(await workshop.run('preview', [await receive(request, response)], signal))
    }),
  )

  router.post('/api/workspaces/:workspace/imports', (request, response) => {
    const userId = signedIn(response.locals.userId)
    const { own } = parse(Answer, request.query)
    return transfer(userId, response, async (signal) => {
      const { project, ...size } = await workshop.run('import', [await receive(request, response)], signal)
      const projectId = await storeProject(database, userId, request.params.workspace, project, {
        trusted: own,
        signal,
      })
      response.json({ projectId, ...size })
    })
  })

  route(router, 'GET /api/projects/:project/export/summary', async ({ userId, address }) => {
    const reading = await authority.projects.at(userId, address)
    const book = bookOf(reading.story)
    return {
      chapters: [...book].filter(({ kind }) => kind === 'chapter').length,
      words: [...book].reduce((sum, { id }) => sum + reading.words(id), 0),
      leftOut: outsideBook(reading.story),
    }
  })

  route(
    router,
    'GET /api/projects/:project/export',
    ({ userId, address: { projectId, branchId }, query, response }) =>
      transfer(userId, response, async (signal) => {
        const { format } = parse(Format, query)
        const project = await readProject(database, userId, projectId, format === 'archive', branchId)
        const bytes = await workshop.run('export', [project, format], signal)
        response.attachment(fileName(project.title, format)).type(files[format].type).send(bytes)
      }),
  )
  return router
}
