import { Router } from 'express'
import { linksOf } from '../authority/links.js'
import type { Services } from '../services.js'
import { firstMentions } from '../story/horizon-mentions.js'
import { route } from './route.js'

export function horizonRoutes({ authority }: Services): Router {
  const router = Router()
  route(router, 'GET /api/projects/:project/first-mentions', async ({ userId, address }) =>
    firstMentions(await linksOf(await authority.projects.at(userId, address))),
  )
  return router
}
