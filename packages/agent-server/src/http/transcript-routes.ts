import { InkwardenError } from '@inkwarden/protocol/run'
import { Router } from 'express'
import { z } from 'zod'
import type { Caller } from '../runs/calls.js'
import { Event } from '../runs/event-schema.js'
import type { Services } from '../services.js'
import { parse } from '../story/parse.js'
import { jsonBody } from '../json-body.js'

const Appended = z.object({ from: z.int().min(0), events: z.array(Event).max(10_000) })

/** Besides calling tools, this is all that a run token can do. */
export function transcriptRoutes({ calls, transcripts }: Services): Router {
  return Router().post(
    '/transcript',
    async (request, response, next) => {
      response.locals.caller = await calls.identify(request.headers.authorization)
      next()
    },
    jsonBody('8mb'),
    async (request, response) => {
      const caller = response.locals.caller as Caller
      if (!('run' in caller)) throw new InkwardenError('forbidden', 'Only a run token has a transcript.')
      const { from, events } = parse(Appended, request.body)
      await transcripts.append(caller.run, from, events)
      response.json({})
    },
  )
}
