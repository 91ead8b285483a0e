import { runGranted } from '@inkwarden/agent-client/mcp'
import { scriptedModel } from '@inkwarden/agent-client/testing'
import { answer } from './books.mjs'
import { rowsThrough } from './timing.mjs'

const [http, sdk] = [rowsThrough('HTTP', { runs: 10 }), rowsThrough('SDK', { runs: 10 })]

export const startRun = ({ api, note }, mode) =>
  api('/runs', { message: 'What happens?', mode, openNote: note })

/** From the request to the stored end of the run, with a model that takes no time. It makes one call in each turn. */
async function run(book, mode, calls) {
  const turns = calls.map(([name, given], index) => ({
    calls: [{ id: `call${index}`, name, arguments: given }],
  }))
  const model = scriptedModel([...turns, { text: answer }])
  const { grant } = await startRun(book, mode)
  const { outcome } = await runGranted({ url: book.server.url, grant, model })
  const failed = model.requests.at(-1).messages.find((message) => message.failed)
  return failed ?? outcome
}

export const runs = [
  http('Start a run, with a note open', /"grant"/, (book) => startRun(book, 'suggest'), {
    after: ({ server }, { run }) => server.api(`/runs/${run.id}/stop`, {}),
  }),
  sdk('A run that only answers', /^done$/, (book) => run(book, 'ask', [])),
  sdk('A run that searches, reads and edits', /^done$/, (book) =>
    run(book, 'auto', [
      ['search', { query: 'marker' }],
      ['read', { note: book.note }],
      ['edit_text', book.nextEdit()],
    ]),
  ),
  http('List the chats', /^\[/, ({ api }) => api('/chats')),
  http('The inbox', /"runs"/, ({ api }) => api('/inbox')),
]
