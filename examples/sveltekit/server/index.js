import { createServer } from 'node:http'
import { createInkwarden, sampleProject } from '@inkwarden/agent-server'
import express from 'express'
import { createServer as createVite } from 'vite'
import { markFinal } from './mark-final.js'
import { members, memberOf, signIn } from './sign-in.js'

const inkwarden = await createInkwarden({
  database: { memory: true },
  authenticate: memberOf,
  tools: [markFinal],
})

// Each member gets a book of their own, with AI turned on.
const { accounts, authority } = inkwarden.services
for (const member of members) {
  const userId = await accounts.admit(member)
  const [workspace] = (await accounts.overview(userId)).workspaces
  const book = { ...sampleProject(), title: `${member.name}’s book` }
  await authority.projects.create(userId, workspace.id, book, { origin: 'person', trusted: true, ai: true })
}

const app = express()
const server = createServer(app)
const vite = await createVite({ server: { middlewareMode: true, ws: { server } }, appType: 'custom' })

app.use('/inkwarden', inkwarden.app)
app.post('/sign-in', express.urlencoded(), signIn)
app.use(vite.middlewares)
// It leaves alone any socket that is not its own, such as Vite's.
server.on('upgrade', inkwarden.upgrade)

server.listen(Number(process.env.PORT ?? 3000), '127.0.0.1', () => {
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address())
  console.log(`Listening on http://127.0.0.1:${port}`)
})
