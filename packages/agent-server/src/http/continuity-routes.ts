import { RecordId } from '@inkwarden/protocol'
import { Router } from 'express'
import { z } from 'zod'
import { linksOf, withMentions } from '../authority/links.js'
import type { Address } from '../ledger/ledger.js'
import type { Services } from '../services.js'
import { checkStory } from '../story/continuity.js'
import { allMentioned, mentionsIn, mentionsOf } from '../story/links-mentions.js'
import type { Links } from '../story/links.js'
import { parse } from '../story/parse.js'
import { sheetOf } from '../story/sheet.js'
import { route } from './route.js'

const AsOf = z.object({ asOf: RecordId.optional() })

export function continuityRoutes({ authority }: Services): Router {
  const router = Router()

  async function read(call: { userId: string; address: Address; query: unknown }): Promise<Links> {
    const { asOf } = parse(AsOf, call.query)
    const reading = await authority.projects.at(call.userId, call.address)
    return linksOf(asOf ? await reading.asOf({ release: asOf }) : reading)
  }

  route(router, 'GET /api/projects/:project/continuity', async (call) => checkStory(await read(call)))
  route(router, 'GET /api/projects/:project/mentions', async (call) =>
    allMentioned(await read(call).then(withMentions)),
  )
  route(router, 'GET /api/projects/:project/notes/:note/links', async (call) => {
    const links = await read(call).then(withMentions)
    const { id } = links.story.note(call.params.note)
    return {
      incoming: links.incoming(id),
      outgoing: links.outgoing(id),
      mentionedIn: mentionsOf(links, id),
      mentions: mentionsIn(links, id),
    }
  })
  route(router, 'GET /api/projects/:project/notes/:note/sheet', async (call) => {
    const links = await read(call)
    return sheetOf(links, links.story.note(call.params.note))
  })
  return router
}
