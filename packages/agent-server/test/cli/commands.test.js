import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import test from 'tape'
import { modelServer } from '../../../../test/support/model-server.js'
import { cli, serveCli, startCli } from '../support/cli.js'
import { emptyPostgres, repeatOnPostgres } from '../support/database.js'
import { scratchFolder } from '../support/folder.js'
import { apiClient, cookiesFrom, post } from '../support/server.js'

const cwd = scratchFolder()
writeFileSync(join(cwd, 'quay.md'), '# One\n\nThe lamp was lit.\n\n# Two\n\nThe boat came in.\n')

repeatOnPostgres()
const postgres = process.env.DATABASE_URL && (await emptyPostgres())
const where = postgres
  ? { args: [], env: { DATABASE_URL: postgres.url } }
  : { args: ['--data', join(cwd, 'data')] }
const start = (args, { env, input } = {}) =>
  startCli([...args, ...where.args], { cwd, input, env: { ...where.env, ...env } })
const run = (args, options) => start(args, options).done

let turns = []
const model = await modelServer(() => turns.shift()?.())
const script = (...given) => (turns = given.map((turn) => (typeof turn === 'function' ? turn : () => turn)))
const modelNamed = (name) => ({
  AI_PROVIDER: 'compatible',
  AI_BASE_URL: `${model.url}/v1`,
  AI_MODEL_AGENT: name,
})
const env = modelNamed('the-caller’s')
const call = (name, given) => ({ calls: [{ name, arguments: given }] })

let server
let projectId
let as

/** The same commands must behave the same on their own and through a running server. */
function commands(way) {
  test(`user add, import and export ${way}`, async (t) => {
    const email = `${way.split(' ')[0]}@example.com`
    as = ['--as', email]
    const added = await run(['user', 'add', email], { input: 'a long password\r\n' })
    t.deepEqual(added, { code: 0, stdout: `Added ${email}.\n`, stderr: '' })
    if (projectId)
      t.match((await run(['export', projectId, ...as])).stderr, /no such project/, 'another user’s')

    const imported = JSON.parse((await run(['import', 'quay.md', ...as, '--own', '--ai', '--json'])).stdout)
    projectId = imported.projectId
    t.deepEqual(imported, { projectId, chapters: 2, words: 8 })

    const [printed, written] = await Promise.all([
      run(['export', projectId, ...as, '--format', 'md']),
      run(['export', projectId, ...as, '--out', 'out.md']),
    ])
    t.match(printed.stdout, /One\n\nThe lamp was lit\.\n\n#+ Two\n\nThe boat came in\.\n$/)
    t.deepEqual([written.stdout, readFileSync(join(cwd, 'out.md'), 'utf8')], ['', printed.stdout])
  })

  test(`a refusal ${way}`, async (t) => {
    t.deepEqual(await run(['user', 'add', as[1]], { input: 'another password' }), {
      code: 1,
      stdout: '',
      stderr: `inkwarden: ${as[1]} already has an account.\nSign in with it, or use another address.\n`,
    })
  })

  test(`ask ${way}`, async (t) => {
    script(call('edit_text', { note: 'One', find: 'lit', replace: 'dark' }), {
      text: 'It is \u001b[2Jdark\u2028now.',
    })
    const asked = await run(['ask', projectId, 'Put it out', ...as, '--mode', 'auto', '--note', 'One'], {
      env,
    })
    t.deepEqual([asked.code, asked.stdout], [0, 'It is [2Jdark\u2028now.\n'])
    t.match(asked.stderr, /^Changed: .*One/m)
    t.equal(model.requests.at(-1).model, 'the-caller’s')
    t.equal(model.requests.at(-1).headers.authorization, undefined, 'the server’s key stays with the server')
    t.match(JSON.stringify(model.requests.at(-2).messages), /The lamp was lit/)
    t.match((await run(['export', projectId, ...as])).stdout, /The lamp was dark\./)
  })

  test(`Ctrl-C stops a run ${way}`, async (t) => {
    const asking = start(['ask', projectId, 'Think', ...as], { env })
    script(() => (asking.kill('SIGINT'), { hold: new Promise(() => {}) }))
    const { code, stderr } = await asking.done
    t.deepEqual([code, stderr], [130, 'Stopped.\n'])
    await model.requests.at(-1).closed
  })
}

commands('alone')

test('a server starts', async (t) => {
  server = await serveCli(where.args, {
    env: { ...where.env, ...modelNamed('the-server’s'), AI_API_KEY: 'server-key' },
  })
  t.ok((await post(`${server.url}/api/session`, { email: as[1], password: 'a long password' })).ok)
})

commands('beside a server')

test('an operator resets a password and sets a quota', async (t) => {
  const signIn = (password) => post(`${server.url}/api/session`, { email: as[1], password })
  const session = apiClient(server.url, { cookie: cookiesFrom(await signIn('a long password')) })
  const [reset, quota, refused] = await Promise.all([
    run(['user', 'password', as[1].toUpperCase()], { input: 'a fresh password\n' }),
    run(['quota', 'set', '1.5', ...as]),
    run(['quota', 'set', '5GB', ...as]),
  ])
  t.match(reset.stdout, /^Set a new password/)
  t.equal((await session('GET /api/session')).state, 'signed-out')
  t.ok((await signIn('a fresh password')).ok)
  t.equal(quota.stdout, '0 MB used of 1.5 MB\n')
  t.match(refused.stderr, /a number of megabytes/)
  t.equal((await run(['quota', 'set', 'none', ...as])).stdout, '0 MB used, no quota\n')
  const again = apiClient(server.url, { cookie: cookiesFrom(await signIn('a fresh password')) })
  t.match((await run(['user', 'sign-out', '--all'])).stdout, /^Ended the sessions and connections of all/)
  t.equal((await again('GET /api/session')).state, 'signed-out')
})

test('a token opens MCP in its mode', async (t) => {
  const toolsFor = async (...mode) => {
    const { stdout } = await run(['token', 'create', ...as, '--project', projectId, ...mode])
    t.match(stdout, /^inkw_[\w-]{43}\n$/)
    const headers = {
      authorization: `Bearer ${stdout.trim()}`,
      accept: 'application/json, text/event-stream',
    }
    const response = await post(`${server.url}/mcp`, { jsonrpc: '2.0', id: 1, method: 'tools/list' }, headers)
    return (await response.json()).result.tools.map(({ name }) => name)
  }
  t.ok((await toolsFor()).includes('edit_text'))
  t.notOk((await toolsFor('--mode', 'ask')).includes('edit_text'))
})

test('a suggestion and a waiting card leave the export as it was', async (t) => {
  script(
    call('edit_text', { note: 'Two', find: 'boat', replace: 'ship' }),
    call('trash_note', { note: 'One' }),
  )
  const { code, stderr } = await run(['ask', projectId, 'Tidy up', ...as], { env })
  t.equal(code, 0)
  t.match(stderr, /^Suggested: .*Two.*\nWaiting for approval: .*One/m)
  t.match(
    stderr,
    new RegExp(`in the app: ${postgres ? '' : server.url}/p/${projectId}\\?chat=[\\w-]{36}\\n$`),
  )
  t.match((await run(['export', projectId, ...as])).stdout, /lamp[^]*The boat came in/)
})

test('a caller with no model of its own uses the server’s, if it goes through one', async (t) => {
  script({ text: 'Hello.' })
  const { stderr } = await run(['ask', projectId, 'Hello', ...as])
  if (postgres) t.match(stderr, /Set AI_PROVIDER/)
  else t.deepEqual([stderr, model.requests.at(-1).model], ['', 'the-server’s'])
})

test('each failure exits 1 with its cause and prints nothing else', async (t) => {
  script({ status: 401, body: { error: 'No entry.' } })
  const failures = [
    [['ask', projectId, 'Hello', ...as], /No entry|key/],
    [['ask', projectId, 'Hello', ...as, '--note', 'Nine'], /No note is called “Nine”/],
    [['ask', projectId, ' ', ...as], /message cannot be empty/],
    [['ask', projectId, 'Hello', ...as, '--mode', 'wild'], /ask, suggest, auto/],
    [['user', 'add', 'new@example.com'], /password needs at least 8 characters/],
    [['import', 'missing.txt', ...as], /missing\.txt/],
    [['import', 'quay.md', '--as', 'nobody@example.com'], /No account has the address nobody@example\.com/],
    [['export', 'not-an-id', ...as, '--out', 'never.md'], /no such project/],
    [['export', projectId, ...as, '--out', 'no/such/folder.md'], /cannot be written/],
    [['export', projectId, ...as, '--format', 'pdf'], /choices are md/],
  ]
  for (const [args, cause] of failures) {
    const { code, stdout, stderr } = await run(args, { env })
    t.deepEqual([code, stdout], [1, ''], args.join(' '))
    t.match(stderr, cause)
    t.doesNotMatch(stderr, /^ {4}at /m)
  }
  t.notOk(existsSync(join(cwd, 'never.md')))
  t.match((await cli(['export', projectId, ...as, '--data', ''])).stderr, /--data is empty/)
})

test('an export that its file has no room for fails', { skip: process.platform === 'win32' }, async (t) => {
  const args = ['export', projectId, ...as, '--format', 'archive', ...where.args]
  const { code, stderr } = await cli(args, { cwd, env: where.env, shell: 'ulimit -f 1; "$@" > cut' })
  t.deepEqual([code, stderr.split('\n')[0]], [1, 'inkwarden: The export cannot be written: file too large.'])
})

test('a backup made beside a server goes into a data folder, and what was there is set aside', async (t) => {
  t.match((await run(['backup', 'all.backup'])).stderr, /^Backed up 2 accounts and 2 projects to /)
  t.match((await run(['restore', 'all.backup', '--replace'])).stderr, /only for a data folder|already using/)
  if (postgres) return t.match((await run(['restore', 'all.backup'])).stderr, /never overwrites/)

  await server.kill('SIGTERM')
  const [data, secret] = [join(cwd, 'data'), readFileSync(join(cwd, 'data', 'key-secret'))]
  writeFileSync(join(data, 'database', 'PG_VERSION'), '18\n')
  const { stderr } = await run(['restore', 'all.backup', '--replace'])
  const [, kept] =
    /^Restored 2 accounts and 2 projects\.\nThe database that was there is now (.*)\. Delete/.exec(stderr)
  t.equal(readFileSync(join(kept, 'PG_VERSION'), 'utf8'), '18\n')
  t.deepEqual(readFileSync(join(data, 'key-secret')), secret)
  t.match((await run(['export', projectId, ...as])).stdout, /The boat came in/)
})

test.onFinish(async () => {
  await Promise.all([server?.kill('SIGTERM'), model.close()])
  await postgres?.drop?.()
})
