import { ReplaceAll } from '@inkwarden/protocol'
import { Router } from 'express'
import { previewReplace } from '../authority/replace-command.js'
import type { Services } from '../services.js'
import { parse } from '../story/parse.js'
import { route } from './route.js'

export function passageRoutes({ authority }: Services): Router {
  const router = Router()
  route(router, 'POST /api/projects/:project/replace/preview', async ({ userId, address, body }) =>
    previewReplace(await authority.projects.at(userId, address), parse(ReplaceAll, body)),
  )
  return router
}
