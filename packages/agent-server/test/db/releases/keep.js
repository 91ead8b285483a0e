/*
 * Stores a backup of a project that has rows in every table, and beside it what the project read as. Run it once
 * for each release that adds a migration or a backup format, then Prettier, and commit the two files. Never replace
 * a released one.
 *
 *   node --conditions=inkwarden-source --import tsx packages/agent-server/test/db/releases/keep.js
 */
import { writeFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { newId } from '@inkwarden/protocol'
import { backupFormat } from '#src/db/backup/format.js'
import { writeBackup } from '#src/db/backup/write.js'
import { migrations } from '#src/db/migrate.js'
import { sampleProject } from '#src/index.js'
import { modelServer } from '../../../../../test/support/model-server.js'
import { book } from '../../support/book.js'
import { call, director, jobsOf } from '../../support/jobs.js'
import { picture, sound } from '../../support/picture.js'
import { testServer } from '../../support/server.js'
import { readingOf } from './reading.js'

const model = await modelServer(
  director({
    plan: () => ({ text: JSON.stringify({ phases: [{ title: 'Fog', instruction: 'Add fog' }] }) }),
    'Add fog': [
      [
        call('create_note', { title: 'Fog', kind: 'scene', text: 'It came in with the tide.' }),
        call('write_text', { note: 'Skerrow', text: 'Fog hides it one day in three.' }),
      ],
    ],
  }),
)
const server = await testServer({ env: { AI_ALLOW_PRIVATE_URLS: 'true' } })
const { accounts, authority } = server.services
const b = await book(server, { project: sampleProject() })
const scene = 'The Crossing'
const apiKey = 'a-key-for-no-real-service'

await server.share(b.owner, b.projectId, await server.person('Guest'), 'commenter')
await accounts.sharing.invite(b.owner.id, b.projectId, 'viewer')
const { token } = await b.client('suggest')
await b.api('PUT /api/model', { body: { provider: 'ollama', baseUrl: model.url, model: 'scripted', apiKey } })
for (const [name, file] of Object.entries({ Quay: picture(3), Bell: sound(8), Horn: sound(9) })) {
  const upload = { kinds: ['image', 'sound'], fields: { name, library: true }, read: () => file }
  await authority.assets.add(b.owner.id, { projectId: b.projectId, branchId: 'main' }, upload)
}

const desk = await b.api('POST /api/projects/:project/desks', { body: { message: 'Fog.', task: true } })
const { branch } = await jobsOf(b).until(desk.id, 'done')
const synopsis = 'NUL \0, half \ud800, \u2028, \\u0000 and 島'
await b.send({ type: 'note.update', note: b.ids.Skerrow, fields: { synopsis } })
await b.type(scene, ' Typed by hand.')
await b.send({
  type: 'comment.add',
  note: b.ids[scene],
  comment: newId(),
  text: 'Whose?',
  quote: 'Typed by hand',
})
await b.api('POST /api/projects/:project/notes/:note/versions', {
  params: { note: b.ids[scene] },
  body: { title: 'First draft' },
})

const undone = await readingOf(server.services, b)
const card = await b.send(
  { type: 'text.write', note: b.ids[scene], where: 'end', text: 'A *last* line.^[And a footnote.]' },
  { type: 'note.update', note: b.ids[scene], fields: { synopsis: 'They cross.' } },
)
const run = await b.run('suggest')
await run.call('edit_text', { note: scene, find: 'black umbrella', replace: 'green umbrella' })
await run.finish()

const name = `format-${backupFormat}-schema-${migrations.length}`
const file = (ending) => fileURLToPath(new URL(name + ending, import.meta.url))
const { id, email, password } = b.owner
const made = { owner: { id, email, password }, projectId: b.projectId, token, apiKey, modelUrl: model.url }
const read = {
  main: await readingOf(server.services, b),
  onBranch: await readingOf(server.services, b, branch.id),
  undone,
}
const history = { branchId: branch.id, cardId: card.id, runId: run.id }
await writeBackup(server.database, file('.backup'))
writeFileSync(file('.json'), `${JSON.stringify({ ...made, ...history, ...read }, null, 2)}\n`)
await Promise.all([server.close(), model.close()])
