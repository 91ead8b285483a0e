import { randomUUID } from 'node:crypto'
import { newId } from '@inkwarden/protocol'
import { book } from '../support/book.js'
import { jobsOf } from '../support/jobs.js'
import { picture } from '../support/picture.js'

/** Every title and text of a tenant holds its `word`. What is private in it belongs to its `holder`. */
export async function tenant(server, word, holder) {
  const seed = [
    ['Story brief', 'note', `${word} rules.`],
    ['Arrival', 'chapter', `The ${word} ferry came in.\n\nTom mends nets.`],
    ['Tom', 'character', `${word} man.`],
    ['Mara', 'character', `${word} woman.`],
    ['Board', 'canvas', ''],
  ]
  const b = await book(server, { owner: await server.person(word), seed })
  const { owner, projectId: project } = b
  const { accounts, authority, jobs, oauth } = server.services
  const main = { projectId: project, branchId: 'main' }
  if (holder) await server.share(owner, project, holder, 'editor')
  holder ??= owner

  const [note, release, comment] = [b.ids.Tom, newId(), newId()]
  await b.api('PATCH /api/projects/:project', { body: { title: `${word} book`, branchingEnabled: true } })
  await b.send(
    { type: 'record.create', record: release, of: 'release', fields: { title: `${word} one`, order: 1 } },
    { type: 'note.update', note, fields: { release } },
    { type: 'comment.add', note, comment, text: word },
  )
  await ownModel(server, holder)

  const held = { ...b, owner: holder, api: (route, more) => b.api(route, { as: holder, ...more }) }
  held.run = (mode, request) => b.run(mode, { as: holder, message: word, ...request })
  const run = await held.run('auto')
  await run.call('write_text', { note: 'Mara', text: word })
  const { waitingOn: card } = await run.call('update_note', { note: 'Story brief', synopsis: word })
  const job = await jobs.get(holder.id, (await jobsOf(held).plan('auto', [word])).id)
  const desk = await jobs.openDesk(holder.id, project, { message: word, mentions: [] })
  await jobs.stop(holder.id, desk.id)
  const picturing = { kinds: ['image'], fields: { name: word, library: true }, read: () => picture(1) }
  const client = await oauth.clients.register({ redirect_uris: [server.url] }, false)

  /** For what a call uses up. */
  const fresh = {
    async branch() {
      const { id: branch } = await authority.branches.fork(owner.id, project, word)
      const { id } = await authority.branches.checkpoint(owner.id, { ...main, branchId: branch }, word)
      return { branch, checkpoint: id }
    },
    version: async () => ({ version: (await authority.versions.name(owner.id, main, note, word)).id }),
    async invitation() {
      const code = await accounts.sharing.invite(owner.id, project, 'viewer')
      return { code, invitation: (await accounts.sharing.invitations(owner.id, project))[0].id }
    },
    async person() {
      const person = await server.person(word)
      await server.share(owner, project, person, 'member')
      return { person: person.id }
    },
    async project() {
      const creation = { origin: 'person', trusted: true }
      const id = await authority.projects.create(
        owner.id,
        owner.workspaceId,
        { title: word, notes: [] },
        creation,
      )
      return { project: id }
    },
  }

  const ids = {
    ...{ project, note, release, comment, card, workspace: owner.workspaceId },
    ...{ run: run.id, chat: run.chatId, job: job.id, step: job.steps[0].id, desk: desk.id },
    epoch: (await b.read()).view.branch.epoch,
    asset: (await authority.assets.add(owner.id, main, picturing)).asset,
    connection: (await b.client('suggest', holder)).id,
    ...(await fresh.branch()),
    ...(await fresh.version()),
    ...(await fresh.invitation()),
    ...(await fresh.person()),
  }
  const wanted = { redirectUri: server.url, codeChallenge: 'c'.repeat(43) }
  return { b, word, ids, fresh, consent: await oauth.consent.ask(client, wanted, server.url) }
}

/** A loopback address is the browser's to call, so the server never calls this one. */
export function ownModel(server, { id }) {
  return server.services.models.own.save(id, { provider: 'ollama', baseUrl: server.url, model: 'none' })
}

/** Ids of the same shapes that name nothing. */
export function missing(ids) {
  const like = (id) => (id.length === 36 ? randomUUID() : newId(id.length))
  return Object.fromEntries(Object.entries(ids).map(([name, id]) => [name, like(id)]))
}
