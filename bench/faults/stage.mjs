// What every fault starts from: a real server process with one writer, a project and a scripted model.
import { setTimeout as delay } from 'node:timers/promises'
import { newId } from '@inkwarden/protocol'
import { addressOf, noteClient } from '../../packages/agent-server/test/collab/clients.js'
import { call, lastUserText } from '../../packages/agent-server/test/support/jobs.js'
import { apiClient } from '../../packages/agent-server/test/support/server.js'
import { startPostgres } from '../../scripts/postgres.js'
import { briefRun } from '../../test/support/brief-run.js'
import { modelServer } from '../../test/support/model-server.js'
import { startServer } from '../lib/served.mjs'

/** Numbers from 0 to 1. The seed fixes what is tried, though not where the scheduler lets it land. */
export function seeded(seed) {
  let state = Math.imul(seed, 0x9e3779b1)
  return () => ((state = Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0) / 2 ** 32
}

/** The first truthy result of `check`. The default wait outlasts a run's lease. */
export async function eventually(what, check, seconds = 150) {
  const deadline = Date.now() + seconds * 1000
  for (let wait = 20; Date.now() < deadline; wait = Math.min(wait * 1.5, 1_000)) {
    const result = await check()
    if (result) return result
    await delay(wait)
  }
  throw new Error(`After ${seconds} seconds, it is still not so that ${what}.`)
}

export const tally = (counts, name) => void (counts[name] = (counts[name] ?? 0) + 1)

const scene = (title) => call('create_note', { title, kind: 'scene', text: 'The tide turned.' })
const requests = {
  Swap: (n) => [scene(`Swapped ${n}`), call('trash_note', { note: `Spare ${n}` })],
  Branch: (n) => [scene(`Merged ${n}`), call('write_text', { note: `Base ${n}`, text: 'Merged in.' })],
  Add: (n) => [scene(`Added ${n}`)],
}

/** Makes a request's calls in one turn, and then says that it is done. */
function obliging(body) {
  const [request, name, n] = [...lastUserText(body).matchAll(/(Swap|Branch|Add) #(\d+)/g)].at(-1) ?? []
  if (body.format) return { text: JSON.stringify({ phases: [{ title: 'Write', instruction: request }] }) }
  const begun = body.messages.some(({ role }) => role === 'assistant')
  return begun || !name ? { text: 'It is all done.' } : { calls: requests[name](n) }
}

/**
 * Runs `work` on a new stage. `engine` is `pglite` or `postgres`, `parent` the folder for its files, and `reach` gives
 * the address by which the server calls the model. `stage.script` may answer the model's requests instead.
 */
export async function withStage(
  { engine, parent, env, stderr, flags = briefRun, reach = (url) => url },
  work,
) {
  const endings = []
  const teardown = (end) => void endings.unshift(end)
  const stage = { engine, teardown }
  try {
    stage.model = await modelServer((body) => stage.script?.(body) ?? obliging(body))
    teardown(stage.model.close)
    if (engine === 'postgres') teardown((stage.postgres = await startPostgres({ parent })).stop)
    const modelUrl = await reach(stage.model.url, stage)
    const server = (stage.server = await startServer({
      databaseUrl: stage.postgres?.url ?? '',
      parent,
      stderr,
      flags,
      env: { AI_PROVIDER: 'ollama', AI_MODEL_AGENT: 'scripted', AI_BASE_URL: modelUrl, ...env },
    }))
    teardown(server.close)
    return await work(await furnish(stage))
  } finally {
    for (const end of endings) await end()
  }
}

async function furnish(stage) {
  const { url, cookie } = stage.server
  const client = apiClient(url, { cookie })
  const [{ id: workspace }] = (await client('GET /api/session')).workspaces
  const params = { workspace }
  const api = (route, more = {}) => client(route, { ...more, params: { ...params, ...more.params } })
  const { projectId } = await api('POST /api/workspaces/:workspace/projects', { body: { title: 'Book' } })
  params.project = projectId
  await api('PATCH /api/workspaces/:workspace', { body: { aiEnabled: true } })
  await api('PATCH /api/projects/:project', { body: { aiEnabled: true } })

  return Object.assign(stage, {
    workspace,
    projectId,
    api,
    ids: {},
    send: (commands, key) => api('POST /api/projects/:project/commands', { body: { commands, key } }),

    /** The command that makes a scene. */
    create(title, text = 'Start.') {
      const note = (stage.ids[title] ??= newId())
      return { type: 'note.create', note, parent: null, fields: { kind: 'scene', title }, text }
    },

    /** A new editor on a note, with nothing cached. `close` ends it. */
    async editor(title, through = url) {
      let close
      const scope = { teardown: (end) => stage.teardown((close = end)) }
      const client = await noteClient(scope, through, { cookie }, await addressOf(stage, title))
      const dropped = new Promise((resolve) => client.provider.once('connection-close', () => resolve()))
      return Object.assign(client, { close, dropped })
    },

    async paragraphs(title) {
      const editor = await stage.editor(title)
      const count = editor.paragraph().parent.parent.length
      const all = Array.from({ length: count }, (_, index) => editor.text(index))
      editor.close()
      return all
    },

    /** A function that gives the notes with a title that are not in the trash, each with its `words`. */
    async binder() {
      const { records, words } = await api('GET /api/projects/:project')
      const notes = records.filter((record) => record.type === 'note' && record.trashedWith === null)
      return (title) =>
        notes.filter((note) => note.title === title).map((note) => ({ ...note, words: words[note.id] }))
    },

    start: (message, more) =>
      api('POST /api/projects/:project/runs', { body: { message, mode: 'auto', ...more } }),
    onRun: (run, action) =>
      api(action ? `POST /api/runs/:run/${action}` : 'GET /api/runs/:run', { params: { run } }),
    onJob: (job, action) =>
      api(action ? `POST /api/jobs/:job/${action}` : 'GET /api/jobs/:job', { params: { job } }),

    /** The run, once it is no longer running. */
    halted: (id) =>
      eventually('the run has left “running”', async () => {
        const run = await stage.onRun(id)
        return run.state !== 'running' && run
      }),

    healthy: () => eventually('the server is healthy', async () => (await fetch(`${url}/healthz`)).ok),
  })
}

/** A run's answer as its person sees it. */
export const answerOf = ({ events }) =>
  events.reduce(
    (said, { type, text }) => (type === 'retract' ? '' : type === 'text' ? said + text : said),
    '',
  )
