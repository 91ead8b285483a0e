import test from 'tape'
import { book } from '../support/book.js'
import { serveCli } from '../support/cli.js'
import { testServer } from '../support/server.js'
import { addressOf, guest, noteClient } from './clients.js'

// This process makes the project and plays the agent. Ada and Ben each edit through a process of their own.
const server = await testServer()
const env = { DATABASE_URL: server.database.url }
const [first, second] = await Promise.all([serveCli([], { env }), serveCli([], { env })])
test.onFinish(async () => {
  await Promise.all([first.kill(), second.kill()])
  await server.close()
})

test('two server processes share edits, cursors and changes of role, and a kill loses nothing saved', async (t) => {
  const story = await book(server)
  const address = await addressOf(story, 'Harbour')
  const person = await guest(story, 'editor')
  const ada = await noteClient(t, first.url, story.owner, address)
  ada.point(3)
  const ben = await noteClient(t, second.url, person, address)
  ben.point(7)
  await Promise.all([ada.sees('Ben@7'), ben.sees('Ada@3')])

  for (let key = 0; key < 40; key++) {
    ada.type('a')
    ben.type('b')
    if (key % 4 === 0) await Promise.all([ada.save(), ben.save()])
  }
  await Promise.all([ada.save(), ben.save()])
  const stored = await story.text('Harbour')
  t.equal([...stored.slice('Tar and salt.'.length)].sort().join(''), 'a'.repeat(40) + 'b'.repeat(40))
  await Promise.all([ada, ben].map((client) => client.until(() => client.text() === stored)))

  await (await story.run('auto')).call('write_text', { note: 'Harbour', text: 'Gulls.' })
  await Promise.all([ada.sees('AI, for Ada@6 Ben@7'), ben.sees('AI, for Ada@6 Ada@3')])
  t.deepEqual([ada.text(1), ben.text(1)], ['Gulls.', 'Gulls.'], 'the agent’s words and cursor reach both')

  await story.api('PUT /api/projects/:project/people/:person', {
    params: { person: person.id },
    body: { role: 'viewer' },
  })
  t.ok(await ben.until(() => ben.readOnly() === 'forbidden'))

  ada.type(' Last words.', 1)
  await ada.save()
  await first.kill('SIGKILL')
  t.ok(await ben.until(() => ben.text(1) === 'Gulls. Last words.'))
})
