import { InkwardenError } from '@inkwarden/protocol/run'
import { sql as raw } from 'kysely'
import test from 'tape'
import { createLog } from '#src/log.js'
import { readSettings } from '#src/settings.js'
import { testDatabase } from './support/database.js'

test('unset and empty variables give the safe defaults', async (t) => {
  const settings = readSettings({ PUBLIC_URL: '', AI_PROVIDER: ' ', RATE_LIMIT_FACTOR: '' })
  t.deepEqual(JSON.parse(JSON.stringify(settings)), {
    rateLimitFactor: 1,
    logLevel: 'info',
    ai: { allowPrivateUrls: false, plans: false },
  })
})

test('addresses lose their closing slash and keep their path', async (t) => {
  const settings = readSettings({
    PUBLIC_URL: 'https://Example.com/write/',
    AI_BASE_URL: 'http://localhost:8080/',
  })
  t.equal(settings.publicUrl, 'https://example.com/write')
  t.equal(settings.ai.baseUrl, 'http://localhost:8080')
})

test('a wrong setting is named, and its value is not repeated', async (t) => {
  const wrong = [
    ['PUBLIC_URL', 'example.com'],
    ['PUBLIC_URL', 'localhost:4747'],
    ['AI_BASE_URL', 'https://me:hunter2@example.com'],
    ['AI_PROVIDER', 'skynet'],
    ['AI_KEY_SECRET', 'hunter2'],
    ['AI_ALLOW_PRIVATE_URLS', 'perhaps'],
    ['AI_MODEL_AGENT', 'model-without-provider'],
    ['RATE_LIMIT_FACTOR', '-3'],
    ['RATE_LIMIT_FACTOR', 'lots'],
  ]
  for (const [name, value] of wrong) {
    const named = ({ code, message }) =>
      code === 'bad_setting' && message.startsWith(name) && !message.includes(value)
    t.throws(() => readSettings({ [name]: value }), named, `${name}=${value}`)
  }
})

test('logged errors say where they arose and quote no story', async (t) => {
  const database = await testDatabase()
  t.teardown(() => database.close())
  const story = 'lighthouse'
  const thrown = await Promise.allSettled([
    raw`select ${story}::uuid`.execute(database.sql),
    raw`insert into secrets values (${story}, null)`.execute(database.sql),
    (async () => JSON.parse(story))(),
    Promise.reject(
      new Error('outer', { cause: new InkwardenError('locked', `“${story}”\n    at ${story}`) }),
    ),
    Promise.reject(story),
  ])
  const lines = []
  const log = createLog('error', { write: (line) => lines.push(line) })
  for (const { reason } of thrown) log.error({ err: reason }, 'failed')
  t.equal(lines.length, 5)
  t.doesNotMatch(lines.join(), /lighthouse/)
  t.match(lines[1], /violates not-null constraint/)
  t.match(lines[3], /settings\.test\.js/)
})
