import { newId } from '@inkwarden/protocol'
import { newNote, prose } from './books.mjs'
import { fixture, rowsThrough, slow } from './timing.mjs'

const [http, mcp] = [rowsThrough('HTTP'), rowsThrough('MCP')]
const applied = /"state":"applied"/
const reversed = /"reversed":[1-9]\d*,"left":\[\]/
const done = /^Done/
const few = { runs: 10 }

export const smallestCommit = 'Change a synopsis, the smallest commit'
const against = [smallestCommit]

const undo = ({ server }, card) => server.api(`/cards/${card.id}/undo`, {})
const edit = ({ tool, nextEdit }) => tool('edit_text', nextEdit())
const nameVersion = ({ api, note }) => api(`/notes/${note}/versions`, { title: 'A draft' })
const trashBook = ({ send, manuscript }) => send({ type: 'note.trash', note: manuscript.id })
const restoreBook = ({ send, manuscript }) => send({ type: 'note.restore', note: manuscript.id })

const renaming = ({ hero }) => ({ find: hero.title.split(' ')[0], replace: 'Quill' })
const rename = (book) => book.send({ type: 'text.replaceAll', ...renaming(book) })

const suggesting = fixture((book) => newcomer(book))
const suggest = async (book) =>
  (await suggesting(book))('edit_text', { note: book.note, find: 'Lamp 3 burned', replace: 'Lamp 3 shone' })
const reject = ({ send, note }) => send({ type: 'text.resolve', note, decision: 'reject' })

/** A connection may not ask again for what it was refused, so each asks once. */
const newcomer = async ({ server, token }) => server.toolsWith(await token('suggest'))
const askToTrash = ({ manuscript }, tool) => tool('trash_note', { note: manuscript.id })

async function waitingCard({ api }) {
  return (await api('/inbox')).runs.flatMap(({ cards }) => cards).find(({ state }) => state === 'waiting')
}
const answer = ({ server }, card, allow) => server.api(`/cards/${card.id}/answer`, { allow: [allow] })

const cardsInRun = 20

/** A connection of its own has a run of its own. */
async function runOfEdits({ server, api, token, note }, turn) {
  const tool = server.toolsWith(await token())
  for (let lamp = 10; lamp < 10 + cardsInRun; lamp++)
    await tool('edit_text', { note, find: `Lamp ${lamp} burned`, replace: `Lamp ${lamp} flared ${turn}` })
  return (await api('/inbox')).runs[0]
}

export const writing = [
  http(smallestCommit, applied, ({ send, note }, _, turn) =>
    send({ type: 'note.update', note, fields: { synopsis: `Draft ${turn}` } }),
  ),
  mcp('`edit_text`, with its version saved', done, edit, { runs: 60, warmUps: 20, against }),
  mcp('`edit_text`, as a suggestion', /uggest/, suggest, { ...few, after: reject }),
  http('Reject a suggestion', applied, reject, { ...few, before: suggest }),
  mcp('`write_text`', done, ({ tool, note }) => tool('write_text', { note, text: 'It rained.' }), few),
  mcp(
    '`comment`',
    done,
    ({ tool, note }) => tool('comment', { note, text: 'Why?', quote: 'Lamp 7 burned' }),
    few,
  ),
  mcp(
    '`update_note`, a scene’s date',
    done,
    ({ tool, scenes }, _, turn) =>
      tool('update_note', { note: scenes[3].id, properties: { date: `1805-07-0${1 + (turn % 2)} 12:00` } }),
    few,
  ),
  http('Create a note', applied, ({ send }) => send(newNote(newId(), 'A new scene', prose(5))), {
    ...few,
    after: undo,
  }),
  http(
    'Move a note',
    applied,
    ({ send, scenes: [first, , third] }) =>
      send({ type: 'note.move', note: third.id, parent: first.parent, before: first.id }),
    { ...few, after: undo },
  ),
  mcp(
    '`move_text`, to split a note',
    done,
    (_, { tool, note }) => tool('move_text', { note, first: 'Lamp 28 burned', new_note: 'Its second half' }),
    {
      runs: 5,
      warmUps: 1,
      async before({ server, send, token }) {
        const note = newId()
        const made = await send(newNote(note, 'To be split', prose(56)))
        return { note, made, tool: server.toolsWith(await token()) }
      },
      async after(book, _, { made }) {
        await undo(book, (await book.api('/inbox')).runs[0].cards[0])
        await undo(book, made)
      },
    },
  ),
  http('Undo a card', reversed, undo, {
    ...few,
    before: ({ send, note }) =>
      send({ type: 'text.edit', note, edits: [{ find: 'Lamp 5 burned', replace: 'Lamp 5 smoked' }] }),
  }),
  http(
    `Undo a run of ${cardsInRun} cards`,
    reversed,
    ({ server }, run) => server.api(`/runs/${run.id}/undo`, {}),
    {
      ...slow,
      before: runOfEdits,
    },
  ),

  http('Name a version', /"named"/, nameVersion, few),
  http('List a note’s versions', /"named"/, ({ api, note }) => api(`/notes/${note}/versions`), {
    ...few,
    before: nameVersion,
  }),
  http('Compare a version', /"present"/, ({ api }, { id }) => api(`/versions/${id}`), {
    ...few,
    before: nameVersion,
  }),
  http(
    'Restore a version',
    applied,
    ({ send, note }, { id }) => send({ type: 'text.restore', note, version: id }),
    {
      ...few,
      async before(book) {
        const version = await nameVersion(book)
        await book.send({ type: 'text.write', note: book.note, where: 'end', text: prose(1) })
        return version
      },
    },
  ),

  http('Trash the main character', applied, ({ send, hero }) => send({ type: 'note.trash', note: hero.id }), {
    ...few,
    after: undo,
  }),
  http('Trash the manuscript', applied, trashBook, { ...slow, after: restoreBook }),
  http('Restore the manuscript', applied, restoreBook, { ...slow, before: trashBook }),
  mcp('`trash_note`, a card for the manuscript', /approv|waiting/i, askToTrash, {
    ...slow,
    before: newcomer,
    after: async (book) => answer(book, await waitingCard(book), false),
  }),
  http('Allow that card', applied, (book, card) => answer(book, card, true), {
    ...slow,
    before: async (book) => askToTrash(book, await newcomer(book)).then(() => waitingCard(book)),
    after: restoreBook,
  }),

  http(
    'Preview renaming the main character',
    /"count"/,
    (book) => book.api('/replace/preview', renaming(book)),
    slow,
  ),
  http('Rename the main character everywhere', applied, rename, { ...slow, runs: 1, after: undo }),
  http('Undo that', reversed, undo, { ...slow, runs: 1, before: rename }),
]
