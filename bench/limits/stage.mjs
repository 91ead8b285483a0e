// The ways in. Each gives a word for how it was answered: `taken`, `saved`, a run's state or an error's code.
import { once } from 'node:events'
import { request } from 'node:http'
import { json } from 'node:stream/consumers'
import { setTimeout as delay } from 'node:timers/promises'
import { newId } from '@inkwarden/protocol'
import { noteSocket, updateFrame } from '../lib/typist.mjs'

const handshake = Uint8Array.of(0, 1, 2, 0, 0)
const boundary = crypto.randomUUID()
const checkpoint = Uint8Array.of(101, 1)

/** `turns` is the scripted model's list of what to say next. `guided` is a second person, whose turns are guided. */
export async function stageOn(server, { projectId, epoch }, turns, guided) {
  const project = `/api/projects/${projectId}`
  const [{ id: workspace }] = (await server.api('/session')).workspaces
  await server.api(`/projects/${projectId}`, { branchingEnabled: true }, 'PATCH')
  const token = server.cli('token', 'create', '--project', projectId, '--mode', 'auto').trim()
  const bearer = {
    cookie: '',
    authorization: `Bearer ${token}`,
    accept: 'application/json, text/event-stream',
  }
  const settings = { provider: 'ollama', model: 'scripted', guided: true }
  await server.request('/api/model', { cookie: guided.cookie }, settings, 'PUT')

  async function reply(path, body, given) {
    const headers = { cookie: server.cookie, 'content-type': 'application/json', ...given }
    const sending = request(server.url + path, { method: 'POST', headers, agent: false }).end(body)
    const [response] = await once(sending, 'response')
    sending.on('error', () => {})
    return json(response).finally(() => sending.destroy())
  }
  const post = async (...given) => (await reply(...given)).error?.code ?? 'taken'
  const send = (...commands) => post(`${project}/commands`, JSON.stringify({ commands }))

  async function note() {
    const id = newId()
    await send({
      type: 'note.create',
      note: id,
      parent: null,
      fields: { kind: 'note', title: id },
      text: 'Tar and salt.',
    })
    return id
  }
  const address = async () => ({ projectId, branchId: 'main', noteId: await note(), epoch })

  async function exchange(where, frames) {
    const socket = noteSocket(server, where).on('error', () => {})
    const answer = new Promise((resolve) => {
      socket.on('close', (code) => resolve(String(code)))
      socket.on('message', (bytes) => {
        const [, word] =
          bytes[0] === 100 && !bytes.includes('"access"')
            ? /"(?:code|type(?=":"saved))":"(\w+)/.exec(bytes)
            : []
        if (word) resolve(word)
      })
    })
    await once(socket, 'open')
    for (const frame of [handshake, ...frames, checkpoint]) socket.send(frame)
    return answer.finally(() => socket.terminate())
  }

  return {
    ...{ server, person: server, project, projectId, workspace, bearer, post, send, note, address, exchange },
    type: async (...updates) => exchange(await address(), updates.map(updateFrame)),
    guide: (message) => post(`${project}/runs`, JSON.stringify({ message }), { cookie: guided.cookie }),

    async tool(name, given) {
      const call = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: given } }
      const { result, error } = await reply('/mcp', JSON.stringify(call), bearer)
      if (error || /^(?:internal|The server failed)/.test(result.content[0].text)) return 'internal'
      return result.isError ? 'refused' : 'taken'
    },

    async upload(name, content) {
      const head = `--${boundary}\r\nContent-Disposition: form-data; name="file"; filename="${name}"\r\n\r\n`
      const body = Buffer.concat([head, content, `\r\n--${boundary}--\r\n`].map((part) => Buffer.from(part)))
      return post(`/api/workspaces/${workspace}/imports?own=true`, body, {
        'content-type': `multipart/form-data; boundary=${boundary}`,
      })
    },

    async ask(turn) {
      turns.splice(0, Infinity, turn)
      let { run } = await reply(`${project}/runs`, JSON.stringify({ message: 'Go on.' }))
      while (run.state === 'running')
        run = await delay(50).then(() => server.api(`/runs/${run.id}?after=1000000`))
      return run.error?.code === 'internal' ? 'internal' : run.state
    },
  }
}
