import { z } from 'zod'
import { Label } from '../records/index.js'
import { modes, type Mode } from '../rules/roles.js'
import type { Empty } from './routes.js'
import type { Exposure, Run } from './runs.js'

const mostProjects = 100

/** What a person lets an outside client do. */
export const ConnectionScope = z.object({
  projectIds: z.array(z.uuid()).min(1, 'needs at least one project').max(mostProjects),
  mode: z.enum(modes).default('suggest'),
})
export type ConnectionScope = z.infer<typeof ConnectionScope>

export const NewConnection = ConnectionScope.extend({ name: Label })
export type NewConnection = z.infer<typeof NewConnection>

/** Without `allow`, the answer is no. */
export const ConsentAnswer = z.object({ request: z.string(), allow: ConnectionScope.optional() })

/** What each mode lets an outside client do, as a person is told before they choose it. */
export const connectionModes: Record<Mode, string> = {
  ask: 'It reads your notes and changes nothing.',
  suggest: 'It can comment and suggest text. Other changes wait for your approval.',
  auto: 'It edits directly, and you can undo. Trashing, canon, the brief and a sixth note still ask.',
}

export const outsideAutoWarning =
  'An outside client may read text that Inkwarden never sees, such as a web page or an email. In Auto, nothing guarantees that orders hidden in such text will not change your story.'

/** An outside MCP client that acts for a person. */
export interface Connection {
  id: string
  name: string
  mode: Mode
  /** A personal token, or a client that signed in through OAuth. */
  kind: 'token' | 'oauth'
  projects: { id: string; title: string }[]
  createdAt: string
  usedAt?: string
}

/** What a client's configuration needs. */
export interface ConnectionAddress {
  /** The server's address, to which `/mcp` is added. */
  url: string
  /** What starts the stdio bridge, by absolute paths. Given only to a browser on the server's own machine. */
  bridge?: { command: string; args: string[] }
}

/** A client's request to connect. */
export interface ConsentRequest {
  /** What the client calls itself, which proves nothing. */
  name: string
  /** The site that published the client's description, if it has one. */
  publisher?: string
  /** Where the answer is sent, such as `claude.ai` or `a program on this computer`. */
  returnsTo: string
}

/** How a connection stands, over all its projects. Time changes none of this. */
export interface ConnectionStanding extends Pick<Connection, 'id' | 'name' | 'mode'> {
  /** How many notes count towards the five-note rule. */
  notesChanged: number
  /** The untrusted text that it has been given. While there is any, its Auto is gated as Suggest. */
  untrusted: Exposure[]
}

export interface Inbox {
  connections: ConnectionStanding[]
  /** Newest first: the latest, and any with a card that waits. A run's `model` is its connection's name. */
  runs: Run[]
  /** There are earlier runs. */
  more: boolean
}

export interface InboxCount {
  /** Cards that wait for an answer. */
  waiting: number
  /** A client is connected to the project, or once worked in it. */
  used: boolean
  /** The chats whose `run` signals can bring a new card. */
  chatIds: string[]
}

export interface ConnectionRoutes {
  'GET /api/connections': { reply: ConnectionAddress & { connections: Connection[] } }
  /** The token is not stored, so it cannot be shown again. */
  'POST /api/connections': { body: z.input<typeof NewConnection>; reply: { id: string; token: string } }
  'DELETE /api/connections/:connection': { reply: Empty }
  'GET /api/consent': { query: { request: string }; reply: ConsentRequest }
  /** The browser goes to `redirect` next. */
  'POST /api/consent': { body: z.input<typeof ConsentAnswer>; reply: { redirect: string } }
  'GET /api/projects/:project/inbox': { query: { runs?: number }; reply: Inbox }
  'GET /api/projects/:project/inbox/count': { reply: InboxCount }
  /** In all its projects, ends the connection's run, and forgets the notes it has changed and the untrusted text it was given. */
  'POST /api/projects/:project/connections/:connection/reset': { reply: Empty }
}
