// The people and the books that the load is put on.
import { readdirSync, readFileSync } from 'node:fs'
import { Agent, request } from 'node:http'
import { json } from 'node:stream/consumers'
import { fromRoot } from '../lib/harness.mjs'

const sample = fromRoot('../packages/agent-server/sample/2-manuscript')
const paragraphs = readdirSync(sample, { recursive: true })
  .filter((path) => /\d-.*\.md$/.test(path))
  .sort()
  .flatMap((path) => readFileSync(`${sample}/${path}`, 'utf8').split('\n\n'))
  .filter((text) => /^[A-Z“][^*_[\n]{120,}$/.test(text))

/** Plain words to type. */
export const prose = paragraphs.join(' ').replace(/[^\w ,.]/g, '')

/** Chapters of about 2,500 words. */
function book(chapters) {
  const lines = []
  for (let chapter = 1, next = 0; chapter <= chapters; chapter++) {
    lines.push(`# Chapter ${chapter}`)
    for (let words = 0; words < 2_500; words += lines.at(-1).split(' ').length)
      lines.push(paragraphs[next++ % paragraphs.length])
  }
  return lines.join('\n\n')
}

/** Someone signed in. `fetch` would cost the generator several times as much. */
function person(url, cookie) {
  // Only with a timeout does it heed the server's, and so not reuse a connection that is being closed.
  const agent = new Agent({ keepAlive: true, timeout: 600_000 })
  const headers = { cookie, 'content-type': 'application/json' }
  async function api(path, body) {
    const response = await new Promise((resolve, reject) =>
      request(`${url}/api${path}`, { agent, headers, method: body ? 'POST' : 'GET' }, resolve)
        .on('error', reject)
        .end(body && JSON.stringify(body)),
    )
    const reply = await json(response)
    if (reply.error && response.statusCode >= 400) throw new Error(`${path}: ${reply.error.message}`)
    return reply
  }
  return { url, cookie, api }
}

/** Projects with the AI switched on, each with the addresses of its `notes`, and members of their workspace. */
export async function furnish(server, counts) {
  const [{ id: workspace }] = (await server.api('/session')).workspaces
  await server.api(`/workspaces/${workspace}`, { aiEnabled: true }, 'PATCH')
  const form = new FormData()
  form.append('file', new Blob([book(counts.chapters)]), 'book.md')
  const projects = []
  while (projects.length < counts.projects) {
    const { projectId } = await server.upload(`/workspaces/${workspace}/imports?own=true`, form)
    await server.api(`/projects/${projectId}`, { aiEnabled: true }, 'PATCH')
    const { records, epoch } = await server.api(`/projects/${projectId}`)
    const notes = records
      .filter(({ kind }) => kind === 'chapter')
      .map(({ id }) => ({ projectId, branchId: 'main', noteId: id, epoch }))
    projects.push({ id: projectId, notes })
  }
  const people = []
  while (people.length < counts.people) {
    const { url } = await server.api(`/projects/${projects[0].id}/invitations`, { role: 'member' })
    const name = `writer${people.length}`
    const account = { email: `${name}@example.com`, name, password: 'a long enough password' }
    const { cookie } = await server.request(`/api/invitations/${url.split('/').at(-1)}`, {}, { account })
    people.push(person(server.url, cookie))
  }
  return { projects, people }
}
