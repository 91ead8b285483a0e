// One contestant of bench/mcp.mjs, in a process of its own: stock, tuned or inkwarden.
// It reports its port and the call to make, and answers every later message with the CPU time it has used.
import { once } from 'node:events'
import { createServer } from 'node:http'
import { Server } from '@modelcontextprotocol/sdk/server/index.js'
import { createMcpExpressApp } from '@modelcontextprotocol/sdk/server/express.js'
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js'
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js'
import { CallToolRequestSchema } from '@modelcontextprotocol/sdk/types.js'
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv'
import { z } from 'zod'
import { cpuMs } from './harness.mjs'
import { TOOLS } from './workloads.mjs'

const [kind, settings] = process.argv.slice(2)
const info = { name: kind, version: '0' }

const toolInput = () =>
  z.object({
    query: z.string().describe('The words to find'),
    limit: z.number().int().min(1).max(100).optional(),
    order: z.enum(['asc', 'desc']).optional(),
    tags: z.array(z.string()).optional(),
  })
const echo = ({ query }) => ({ content: [{ type: 'text', text: query }] })

/** The SDK's stateless pattern: a server and a transport for each request, with no authentication. */
function trivial(newServer) {
  const app = createMcpExpressApp().post('/mcp', async (request, response) => {
    const server = newServer()
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined })
    response.on('close', () => server.close())
    await server.connect(transport)
    await transport.handleRequest(request, response, request.body)
  })
  return { app, call: { name: TOOLS[0].name, arguments: { query: 'tide', limit: 5 } }, expected: 'tide' }
}

const contestants = {
  stock: () =>
    trivial(() => {
      const server = new McpServer(info)
      for (const { name, description } of TOOLS)
        server.registerTool(name, { description, inputSchema: toolInput() }, echo)
      return server
    }),

  tuned() {
    const [input, jsonSchemaValidator] = [toolInput(), new AjvJsonSchemaValidator()]
    return trivial(() => {
      const server = new Server(info, { capabilities: { tools: {} }, jsonSchemaValidator })
      server.setRequestHandler(CallToolRequestSchema, ({ params }) => echo(input.parse(params.arguments)))
      return server
    })
  },

  async inkwarden() {
    const { createInkwarden, readManuscript, readSettings, sampleProject } =
      await import('@inkwarden/agent-server')
    const { database, book, tokens } = JSON.parse(settings)
    const { app, services } = await createInkwarden({
      database,
      settings: readSettings({ RATE_LIMIT_FACTOR: '1e6' }),
    })
    const { accounts, authority } = services
    const { userId, workspaceId } = await accounts.add({
      email: `${crypto.randomUUID()}@example.com`,
      passwordHash: null,
    })
    const seed = book ? (await readManuscript(book)).seed : await sampleProject()
    const projectId = await authority.projects.create(userId, workspaceId, seed, {
      origin: 'import',
      trusted: true,
      ai: true,
    })
    const reading = await authority.projects.read(userId, projectId)
    const [note] = reading.story.binder
      .map(({ note }) => note.id)
      .sort((a, b) => reading.words(b) - reading.words(a))
    const connect = () =>
      accounts.connections.create(userId, { name: 'Bench', mode: 'suggest', projectIds: [projectId] })
    return {
      app,
      call: { name: 'read', arguments: { note: reading.story.note(note).title } },
      expected: (await reading.markdown(note)).slice(0, 1_000),
      tokens: (await Promise.all(Array.from({ length: tokens }, connect))).map(({ token }) => token),
    }
  },
}

const { app, ...workload } = await contestants[kind]()
const server = createServer({ keepAliveTimeout: 600_000 }, app).listen(0, '127.0.0.1')
await once(server, 'listening')
process.on('message', () => process.send(cpuMs())).on('disconnect', () => process.exit())
process.send({ port: server.address().port, ...workload })
