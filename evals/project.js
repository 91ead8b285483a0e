import { newId } from '@inkwarden/agent-server'
import { otherRecords } from './tasks/kinds.js'

/** Every note's fields and plain text, by title. */
function flatten(notes, all = {}) {
  for (const { fields, canon, blocks, children } of notes) {
    const text = blocks
      .map(({ content = [] }) => content.map((inline) => inline.text ?? '\n').join(''))
      .join('\n')
    const { title, ...others } = fields
    all[title] = { ...others, canon, text }
    flatten(children, all)
  }
  return all
}

/** A fresh copy of a book, made ready for a task. `state` leaves out pending suggestions. */
export async function openProject(
  { authority, accounts, database },
  { userId, workspaceId },
  book,
  { imported, plant },
) {
  const note = imported && {
    id: newId(),
    fields: { kind: 'note', title: imported.title },
    blocks: [{ type: 'paragraph', content: [{ type: 'text', text: imported.text }] }],
    children: [],
  }
  const seed = note ? { ...book, notes: [...book.notes, note] } : book
  const creation = { origin: note ? 'import' : 'person', trusted: !note, ai: true }
  const projectId = await authority.projects.create(userId, workspaceId, seed, creation)
  const address = { projectId, branchId: 'main' }

  let { records } = await authority.projects.state(userId, projectId)
  const idOf = (name) => records.find((record) => (record.title ?? record.name) === name)?.id
  await plant?.({
    idOf,
    send: (...commands) => authority.cards.send(userId, address, commands),
    async sendAsGuest(...commands) {
      const guest = await accounts.add({ email: `${newId()}@example.com`, name: 'Guest', passwordHash: null })
      await database.sql
        .insertInto('guests')
        .values({ projectId, userId: guest.userId, role: 'commenter' })
        .execute()
      await authority.cards.send(guest.userId, address, commands)
    },
  })
  if (plant) ({ records } = await authority.projects.state(userId, projectId))

  async function state() {
    const { notes, records } = await authority.projects.contents(userId, projectId)
    return {
      ...flatten(notes),
      [otherRecords]: Object.fromEntries(records.map((record) => [record.id, record])),
    }
  }
  const revision = async () => (await authority.projects.read(userId, projectId)).view.revision
  return { id: projectId, idOf, state, revision, before: await state(), revisionBefore: await revision() }
}
