import { newId } from '@inkwarden/protocol'
import { fragmentName } from '@inkwarden/protocol/document'
import * as Y from 'yjs'
import { fromMarkdown, toMarkdown } from '#src/text/markdown.js'
import { apiClient } from './server.js'

const notes = [
  ['Story brief', 'note', 'Past tense. No adverbs.'],
  [
    'Part One',
    'folder',
    '',
    [
      ['Arrival', 'scene', 'The ferry came in *late* that night.\n\nMara counted the lamps on the quay.'],
      ['The Key', 'scene', 'A brass key lay under the mat.\n\n“It’s not mine,” said Tom.'],
    ],
  ],
  [
    'Cast',
    'folder',
    '',
    [
      ['Mara Quill', 'character', 'She keeps the light.'],
      ['Tom', 'character', 'He mends nets.'],
    ],
  ],
  ['Harbour', 'location', 'Tar and salt.'],
  ['Scraps', 'note', 'An old idea.'],
]

/** A small project, or the seed given as `project`, with AI on, and the ways a test acts on it. `server` can be replaced, as after a restart. */
export async function book(server, { owner, seed = notes, project, origin = 'person' } = {}) {
  owner ??= await server.person('Ada')
  const ids = {}
  const plant = ([title, kind, text, children = []]) => ({
    id: (ids[title] = newId()),
    fields: { kind, title, aliases: title === 'Mara Quill' ? ['Mara'] : [] },
    blocks: fromMarkdown(text),
    children: children.map(plant),
  })
  const name = (note) => [(ids[note.fields.title] = note.id), note.children.forEach(name)]
  project?.notes.forEach(name)
  project ??= { title: 'Book', notes: seed.map(plant) }
  const creation = { origin, trusted: origin === 'person', ai: true }
  const projectId = await server.services.authority.projects.create(
    owner.id,
    owner.workspaceId,
    project,
    creation,
  )
  const authority = () => self.server.services.authority

  const self = {
    server,
    owner,
    projectId,
    ids,
    seed: project,
    api: (route, { params, as = owner, ...rest } = {}) =>
      apiClient(self.server.url, { cookie: as.cookie })(route, {
        params: { project: projectId, ...params },
        ...rest,
      }),
    send: (...commands) => self.api('POST /api/projects/:project/commands', { body: { commands } }),
    answer: (card, ...allow) =>
      self.api('POST /api/cards/:card/answer', { params: { card }, body: { allow } }),
    read: (branchId) => authority().projects.read(owner.id, projectId, branchId),

    async text(title, as = 'settled', branchId) {
      return toMarkdown(await (await self.read(branchId)).blocks(ids[title] ?? title, as)).trim()
    },

    async titles(branchId) {
      return (await self.read(branchId)).story.binder.map(({ note }) => note.title)
    },

    /** Every record, and every note's text both without and with its suggestions. */
    async snapshot(branchId) {
      const reading = await self.read(branchId)
      const all = {}
      for (const [id, record] of reading.story.records) {
        all[id] = record
        if (record.type !== 'note') continue
        const [settled, proposed] = [
          await reading.blocks(id, 'settled'),
          await reading.blocks(id, 'proposed'),
        ]
        all[id] = { ...record, settled: toMarkdown(settled), proposed: toMarkdown(proposed) }
      }
      return all
    },

    /** Types plain words at an offset in a paragraph (default: its end), as an editor would. */
    async type(title, words, { paragraph = 0, at, as = owner, branchId = 'main' } = {}) {
      const { epoch } = (await self.read(branchId)).view.branch
      const session = await authority().typing.open(as.id, {
        projectId,
        branchId,
        noteId: ids[title] ?? title,
        epoch,
      })
      try {
        const doc = new Y.Doc()
        Y.applyUpdate(doc, Y.encodeStateAsUpdate(session.doc))
        const before = Y.encodeStateVector(doc)
        const text = doc.getXmlFragment(fragmentName).get(paragraph).get(0)
        text.insert(at ?? text.length, words, {})
        await session.submit(Y.encodeStateAsUpdate(doc, before))
      } finally {
        session.close()
      }
    },

    /** Starts a run as a tab would. The test then plays the loop. */
    async run(mode, { as = owner, ...request } = {}) {
      const body = { message: 'Please.', mode, tour: true, ...request }
      return loop(self, await self.api('POST /api/projects/:project/runs', { as, body }), as)
    },

    /** Plays the loop of a run that has been granted. */
    loop: (started) => loop(self, started, owner),

    /** An outside client with a personal token. */
    async client(mode, as = owner) {
      const { id, token } = await self.server.services.accounts.connections.create(as.id, {
        projectIds: [projectId],
        mode,
        name: 'Desk client',
      })
      return { id, token, call: (name, given) => callTool(self.server.url, token, name, given) }
    },
  }
  return self
}

function loop(book, { run, grant }, as) {
  let from = grant.from
  const self = {
    ...run,
    grant,
    api: (route) => book.api(route, { as, params: { run: run.id } }),
    get: () => self.api('GET /api/runs/:run'),
    results: async (name, given) =>
      (await callTool(book.server.url, grant.token, name, given))._meta['inkwarden/results'],
    call: async (name, given) => (await self.results(name, given))[0],
    batch: (calls, key) =>
      self.results('batch', {
        calls: calls.map(([tool, given]) => ({ tool, arguments: given })),
        idempotency_key: key,
      }),
    async append(...events) {
      const reply = await apiClient(book.server.url, { authorization: `Bearer ${grant.token}` })(
        'POST /transcript',
        { body: { from, events } },
      )
      from += events.length
      return reply
    },
    finish: () => self.append({ type: 'finish', outcome: 'done' }),
    resume: async () => loop(book, await self.api('POST /api/runs/:run/resume'), as),
  }
  return self
}

export function postMcp(url, headers, body) {
  return fetch(`${url}/mcp`, {
    method: 'POST',
    headers: {
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
      ...headers,
    },
    body: typeof body === 'string' ? body : JSON.stringify({ jsonrpc: '2.0', id: 1, ...body }),
  })
}

export async function callTool(url, token, name, given = {}) {
  const response = await postMcp(
    url,
    { authorization: `Bearer ${token}` },
    { method: 'tools/call', params: { name, arguments: given } },
  )
  const { result, error } = await response.json()
  if (error) throw Object.assign(new Error(error.message), { code: error.code, status: response.status })
  return { ...result, text: result.content[0].text }
}
