import { Router } from 'express'
import { linksOf, withMentions } from '../authority/links.js'
import type { Services } from '../services.js'
import { firstMentions } from '../story/horizon-mentions.js'
import { route } from './route.js'

export function horizonRoutes({ authority }: Services): Router {
  const router = Router()
  route(router, 'GET /api/projects/:project/first-mentions', async ({ userId, address }) =>
    firstMentions(await linksOf(await authority.projects.at(userId, address)).then(withMentions)),
  )
  route(router, 'GET /api/projects/:project/releases/:release/words', async ({ userId, address, params }) => {
    const whole = await authority.projects.at(userId, address)
    const { view } = await whole.asOf({ release: params.release })
    return Object.fromEntries([...view.heads].map(([id, { words }]) => [id, words]))
  })
  return router
}
