import { newId } from '@inkwarden/protocol'
import { newNote, prose } from './books.mjs'
import { fixture, rowsThrough } from './timing.mjs'

const [http, mcp] = [rowsThrough('HTTP', { runs: 5, warmUps: 1 }), rowsThrough('MCP', { runs: 10 })]

const mostChanged = 32
const sharedNotes = fixture(async ({ send }) => {
  const notes = Array.from({ length: mostChanged }, () => newId())
  await send(
    notes.map((id, at) => newNote(id, `Shared ${at}`, `Main says\n\n${prose(14)}\n\nThe branch says`)),
  )
  return notes
})

/** As a writer forks: by giving the desk a task. */
const fork = ({ api }) => api('/desks', { message: 'Go.', task: true })
const stop = ({ server }, { id }) => server.api(`/jobs/${id}/stop`, {})
const discard = ({ api }, { branch }) => api(`/branches/${branch.id}`, {}, 'DELETE')

/** A branch on which, as on main since, `count` notes have been edited. */
async function diverged(book, count) {
  const notes = (await sharedNotes(book)).slice(0, count)
  const session = await fork(book)
  await stop(book, session)
  const edits = (find) =>
    notes.map((note) => ({ type: 'text.edit', note, edits: [{ find, replace: `${find} so` }] }))
  await book.send(edits('The branch says'), `?branch=${session.branch.id}`)
  await book.send(edits('Main says'))
  return session
}

const merge = (count, options) =>
  http(
    `Merge ${count} ${count === 1 ? 'note' : 'notes'} edited on both sides`,
    /"state":"applied"/,
    ({ api }, { branch }) => api(`/branches/${branch.id}/merge`, {}),
    { before: (book) => diverged(book, count), ...options },
  )

export const branches = [
  http('Fork', /"branch"/, fork, {
    after: (book, session) => stop(book, session).then(() => discard(book, session)),
  }),
  http(
    'Review 8 changed notes',
    /"changed"/,
    ({ api }, { branch }) => api(`/branches/${branch.id}/review`, {}),
    {
      runs: 3,
      before: (book) => diverged(book, 8),
      after: (book, _, session) => discard(book, session),
    },
  ),
  merge(1),
  merge(mostChanged, { runs: 1, watched: true }),
]

/** A chapter whose graph has as many scenes as the book, each with eight beats and two ways on. */
const graph = fixture(async ({ api, send, scenes: { length } }) => {
  await api('', { branchingEnabled: true }, 'PATCH')
  const [chapter, ids] = [newId(), Array.from({ length }, () => newId())]
  const beats = Array(8).fill({ kind: 'narration', text: 'The tide is out.' })
  const write = (scene, more) => ({ type: 'scene.write', scene, ...more })
  await send([
    newNote(chapter, 'The maze', undefined, 'chapter'),
    ...ids.map((id, at) =>
      write(id, { chapter, beats, fields: { title: `Room ${at}`, ending: at === length - 1 } }),
    ),
    ...ids
      .slice(0, -1)
      .map((id, at) => write(id, { edges: ids.slice(at + 1, at + 3).map((to) => ({ to, label: 'Go on' })) })),
  ])
})

const addBeat = ({ tool }) => tool('write_scene', { scene: 'Room 1', beats: 'A door closes.' })

export const branchingStories = [
  mcp('`read_graph`', /Room 0/, ({ tool }) => tool('read_graph', { chapter: 'The maze' }), { before: graph }),
  mcp('`write_scene`, with its compile', /^Done/, addBeat, { before: graph }),
  mcp(
    '`search`, after a scene has changed',
    /The maze/,
    ({ tool }) => tool('search', { query: 'door closes' }),
    {
      before: (book) => graph(book).then(() => addBeat(book)),
    },
  ),
  http(
    'Export as ink',
    /The tide is out/,
    async ({ server: { url, cookie }, id }) =>
      (await fetch(`${url}/api/projects/${id}/export?format=ink`, { headers: { cookie } })).text(),
    { before: graph, runs: 3 },
  ),
]
