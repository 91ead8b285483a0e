// This stands in for your own accounts. It asks for no password, so keep it off any network.
import { randomUUID } from 'node:crypto'
import { parse } from 'cookie'

export const members = [
  { name: 'Ada', email: 'ada@example.com' },
  { name: 'Ben', email: 'ben@example.com' },
]

/** @type {Map<string | undefined, (typeof members)[number]>} */
const sessions = new Map()

/** @type {import('express').RequestHandler} */
export function signIn(request, response) {
  const member = members.find(({ name }) => name === request.body?.name)
  if (!member) return void response.status(400).type('text').send('Nobody here has that name.')
  const session = randomUUID()
  sessions.set(session, member)
  response.cookie('member', session, { httpOnly: true, sameSite: 'lax' }).redirect(303, '/')
}

/** @type {import('@inkwarden/agent-server').Identify} */
export function memberOf(request) {
  return sessions.get(parse(request.headers.cookie ?? '').member)
}
