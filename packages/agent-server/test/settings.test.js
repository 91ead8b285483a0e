import { readdirSync, readFileSync } from 'node:fs'
import { InkwardenError } from '@inkwarden/protocol/run'
import { sql as raw } from 'kysely'
import test from 'tape'
import { checkPostgresUrl } from '#src/db/postgres-url.js'
import { createLog } from '#src/log.js'
import { readOwnSettings } from '#src/own-settings.js'
import { readSettings, settingNames } from '#src/settings.js'
import { testDatabase } from './support/database.js'

test('unset and empty variables give the safe defaults', async (t) => {
  const settings = readSettings({ PUBLIC_URL: '', AI_PROVIDER: ' ', RATE_LIMIT_FACTOR: '' })
  t.deepEqual(JSON.parse(JSON.stringify(settings)), {
    rateLimitFactor: 1,
    logLevel: 'warn',
    shutdown: { noticeSeconds: 0, drainSeconds: 5 },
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
    ['AI_PROVIDER', 'ollama'],
    ['AI_MODEL_FAST', 'fast-model-alone'],
    ['AI_IMAGE_API_KEY', 'hunter2'],
    ['PUBLIC_URL', 'https://example.com/?write'],
    ['TRUST_PROXY', 'true'],
    ['TRUST_PROXY', '3'],
    ['TRUST_PROXY', 'loopback, 0.0.0.0/0'],
    ['TRUST_PROXY', 'nginx'],
    ['METRICS_TOKEN', 'hunter2'],
    ['SHUTDOWN_SECONDS', '30s'],
    ['SHUTDOWN_NOTICE_SECONDS', '-1'],
    ['RATE_LIMIT_FACTOR', '-3'],
    ['RATE_LIMIT_FACTOR', 'lots'],
  ]
  for (const [name, value] of wrong) {
    const named = ({ code, message }) =>
      code === 'bad_setting' && message.startsWith(name) && !message.includes(value)
    t.throws(() => readSettings({ [name]: value }), named, `${name}=${value}`)
  }
})

test('proxies are a list, however it is spaced', async (t) => {
  const { trustedProxies } = readSettings({ TRUST_PROXY: 'loopback, 10.0.0.0/24 ::1,' })
  t.deepEqual(trustedProxies, ['loopback', '10.0.0.0/24', '::1'])
})

test('a misspelt name is refused, and another program’s is not', async (t) => {
  const slips = { DATABSE_URL: 'DATABASE_URL', public_url: 'PUBLIC_URL', AI_KEY_SECERT: 'AI_KEY_SECRET' }
  for (const [given, meant] of Object.entries(slips)) {
    t.throws(() => readOwnSettings({ [given]: 'x' }), {
      message: `${given} is not a setting. Did you mean ${meant}?`,
    })
    t.doesNotThrow(() => readOwnSettings({ [given]: 'x', [meant]: '' }))
  }
  const others = ['API_BASE_URL', 'XAI_API_KEY', 'API_KEY', 'DATABASE_USER', 'PUBLIC_IP', 'PUBLIC', 'LOGNAME']
  t.doesNotThrow(() => readOwnSettings(Object.fromEntries(others.map((name) => [name, 'x']))))
})

test('a DATABASE_URL that would be misread is refused without being repeated', async (t) => {
  const named = ({ message, remedy }) =>
    message.startsWith('DATABASE_URL') && !/hunter/.test(message + remedy)
  const wrong = [
    'mysql://me:hunter2@db/x',
    'postgres://me:hunter/2@db/x',
    'postgres://me:12#hunter@db/x',
    'postgres://me:12/hunter@db/x',
    'postgres://db:port/x',
  ]
  for (const url of wrong) t.throws(() => checkPostgresUrl(url), named, url)
  const right = [
    'postgresql://me:p@ss@db:5432/x?sslmode=require',
    'postgres:///x',
    'postgres://me@/x?host=/run/postgresql',
  ]
  for (const url of right) t.doesNotThrow(() => checkPostgresUrl(url), url)
})

test('the operator’s page has every variable that the code reads, and no other', async (t) => {
  const read = (path) => readFileSync(new URL(path, import.meta.url), 'utf8')
  const code = ['../src/', '../../../bin/']
    .flatMap((folder) =>
      readdirSync(new URL(folder, import.meta.url), { recursive: true }).map((file) => folder + file),
    )
    .filter((path) => /\.[jt]s$/.test(path))
    .map(read)
    .join('')
  const direct = code
    .match(/\benv(\.|\[')[A-Z_]+|\{[^{}]+\} = process\.env\b/g)
    .join()
    .match(/[A-Z][A-Z_]+/g)
  const variables = new Set([...settingNames, ...direct])
  variables.delete('NODE_OPTIONS')
  const [section] = /^## Settings$.*?^## /ms.exec(read('../../../docs/operations.md'))
  const listed = section
    .match(/^\| `[^|]+|reads only .*/gm)
    .join()
    .match(/[A-Z][A-Z_]+/g)
  t.deepEqual(listed.sort(), [...variables].sort())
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
    (async () => new Headers({ authorization: `${story}\n2` }))(),
    Promise.reject(new RangeError(`Invalid content: <"${story}">`)),
  ])
  const lines = []
  const log = createLog('error', { write: (line) => lines.push(line) })
  for (const { reason } of thrown) log.error({ err: reason }, 'failed')
  t.equal(lines.length, 7)
  t.doesNotMatch(lines.join(), /lighthouse/)
  t.match(lines[1], /violates not-null constraint/)
  t.match(lines[3], /settings\.test\.js/)
})
