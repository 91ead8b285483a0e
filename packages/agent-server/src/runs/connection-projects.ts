import { InkwardenError, type JsonObject } from '@inkwarden/protocol/run'
import { batch } from '../tools/catalogue.js'
import type { ConnectionCaller, Seat } from './connection-callers.js'

const folded = (name: string): string => name.normalize('NFKC').trim().toLowerCase()

/**
 * What a client calls a project: its title, with its id where that is shared. The name goes into instructions and
 * schemas, which have nowhere to mark text, so a title that nobody has vouched for is left out.
 */
export function projectName({ seats }: ConnectionCaller, seat: Seat): string {
  const { title, titleTrusted } = seat.access
  if (!titleTrusted) return `Unvouched import (${seat.projectId})`
  const shared = seats.some((other) => other !== seat && folded(other.access.title) === folded(title))
  return shared ? `${title} (${seat.projectId})` : title
}

export function projectChoices(caller: ConnectionCaller): string {
  return caller.seats
    .map((seat) => `“${projectName(caller, seat)}”`)
    .sort()
    .join(', ')
}

/** The project that a call's `project` argument names. With only one to choose from, it may be left out. */
export function seatNamed(caller: ConnectionCaller, name: unknown): Seat {
  const [first, second] = caller.seats
  if (!first)
    throw new InkwardenError('not_found', 'The writer can no longer open this connection’s projects.')
  if (name === undefined || name === null || name === '') {
    if (!second) return first
    throw new InkwardenError('bad_request', `project is missing. Give one of: ${projectChoices(caller)}.`)
  }
  const wanted = typeof name === 'string' ? folded(name) : ''
  const seat = caller.seats.find(
    (each) => each.projectId === wanted || folded(projectName(caller, each)) === wanted,
  )
  // The writer may have told the client a title that it is not shown.
  const [titled, twin] = caller.seats.filter(({ access }) => folded(access.title) === wanted)
  if (seat) return seat
  if (titled && !twin) return titled
  throw new InkwardenError(
    'not_found',
    `This connection has no such project. It has: ${projectChoices(caller)}.`,
  )
}

/** Takes `project` out of a call's arguments, and out of the calls in a batch, which must all name the same one. */
export function seatFor(
  caller: ConnectionCaller,
  tool: string,
  { project, ...given }: JsonObject,
): { seat: Seat; given: JsonObject } {
  const seat = seatNamed(caller, project)
  if (tool !== batch.name) return { seat, given }
  const calls = batch.input.shape.calls.safeParse(given.calls).data?.map((call) => {
    const { project, ...rest } = call.arguments
    if (project && seatNamed(caller, project) !== seat)
      throw new InkwardenError('bad_request', 'One batch changes one project.')
    return { ...call, arguments: rest }
  })
  return { seat, given: calls ? { ...given, calls } : given }
}
