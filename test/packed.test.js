// Packs the command and the three packages as a user would, and installs from the npm registry what they depend on.
import { execFile } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { gunzipSync } from 'node:zlib'
import test from 'tape'
import ts from 'typescript'
import { cli, serveCli } from '../packages/agent-server/test/support/cli.js'
import { scratchFolder } from '../packages/agent-server/test/support/folder.js'
import { root } from './support/example.js'

const run = promisify(execFile)
const scratch = scratchFolder()
const manifestIn = (...path) => JSON.parse(readFileSync(join(...path, 'package.json'), 'utf8'))

const packing = [
  'pack',
  '--json',
  '--foreground-scripts=false',
  '--workspace=packages',
  '--include-workspace-root',
  `--pack-destination=${scratch}`,
]
const { stdout: listing } = await run('npm', packing, { cwd: root })
const tarballs = Object.fromEntries(Object.values(JSON.parse(listing)).map((packed) => [packed.name, packed]))
const filesOf = (name) => tarballs[name].files.map(({ path }) => path)

/** Installs tarballs in a new project, and asserts that npm did not look for our names, which anyone could take. */
async function install(t, ...names) {
  const asked = []
  const registry = createServer((request, response) => {
    asked.push(request.url)
    response.writeHead(404).end()
  })
  await once(registry.listen(0, '127.0.0.1'), 'listening')
  t.teardown(() => registry.close())
  const project = scratchFolder()
  writeFileSync(join(project, 'package.json'), '{}')
  const options = ['--engine-strict', '--ignore-scripts', '--prefer-offline', '--no-audit']
  const scope = `--@inkwarden:registry=http://127.0.0.1:${registry.address().port}`
  await run(
    'npm',
    ['install', ...options, scope, ...names.map((name) => join(scratch, tarballs[name].filename))],
    { cwd: project },
  )
  t.deepEqual(asked, [], 'no registry is asked for an @inkwarden package')
  return project
}

test('each tarball holds its build, a README and the licence, and nothing else', (t) => {
  const expected =
    /^(package\.json|README\.md|CHANGELOG\.md|LICENSE|(bin|dist|sample|app\/build)(\/[^./][^/]*)+(?<!\.test\.js|\.map))$/
  t.equal(Object.keys(tarballs).length, 4)
  for (const name of Object.keys(tarballs)) {
    const files = filesOf(name)
    t.deepEqual(
      files.filter((path) => !expected.test(path)),
      [],
      name,
    )
    t.ok(files.includes('README.md') && files.includes('LICENSE'))
  }
  t.end()
})

test('a package declares all that its code and its types import', (t) => {
  for (const folder of readdirSync(join(root, 'packages')).map((name) => join(root, 'packages', name))) {
    const { name, dependencies, peerDependencies } = manifestIn(folder)
    const declared = { ...dependencies, ...peerDependencies }
    const missing = new Set()
    for (const path of filesOf(name).filter((path) => /\.(js|d\.ts)$/.test(path))) {
      for (const { fileName } of ts.preProcessFile(readFileSync(join(folder, path), 'utf8')).importedFiles) {
        const library = /^(node(?=:)|(@[^/]+\/)?\w[^/]*)/.exec(fileName)?.[0]
        if (!library) continue
        const types = `@types/${library}`
        if (library !== 'node' && !declared[library]) missing.add(library)
        if (path.endsWith('.d.ts') && existsSync(join(root, 'node_modules', types)) && !declared[types])
          missing.add(types)
      }
    }
    t.deepEqual([...missing], [], name)
  }
  t.end()
})

test('the command’s dependencies are the server’s, at the same versions', (t) => {
  const { dependencies } = manifestIn(root, 'packages/agent-server')
  for (const [name, range] of Object.entries(manifestIn(root).dependencies))
    t.equal(range, dependencies[name], name)
  t.end()
})

test('the SDK installs with the protocol and three libraries, and its entries load', async (t) => {
  const project = await install(t, '@inkwarden/agent-client', '@inkwarden/protocol')
  const installed = readdirSync(join(project, 'node_modules')).filter((name) => !name.startsWith('.'))
  t.deepEqual(installed, ['@inkwarden', 'eventsource-parser', 'orderedmap', 'prosemirror-model', 'zod'])
  const entries = ['agent-client', 'protocol']
    .flatMap((name) =>
      Object.keys(manifestIn(root, 'packages', name).exports).map(
        (entry) => `@inkwarden/${name}${entry.slice(1)}`,
      ),
    )
    // That one is for Svelte's compiler.
    .filter((entry) => !entry.endsWith('/svelte'))
  const script = entries.map((entry) => `import '${entry}'`).join('\n')
  t.equal((await run(process.execPath, ['--input-type=module', '-e', script], { cwd: project })).stderr, '')
})

test('the installed command does the main job, and writes nothing where it is installed', async (t) => {
  const modules = join(await install(t, 'inkwarden'), 'node_modules')
  const written = () =>
    readdirSync(modules, { recursive: true }).map(
      (path) => `${path} ${statSync(join(modules, path)).mtimeMs}`,
    )
  const before = written()

  const cwd = scratchFolder()
  // With no PATH there is no npm or compiler to fall back on.
  const options = { bin: join(modules, '.bin/inkwarden'), cwd, env: { PATH: '' } }
  const inkwarden = async (args, input) => {
    const { code, stdout, stderr } = await cli(args, { ...options, input })
    t.equal(code, 0, `${args[0]} ${stderr}`)
    return stdout.trim()
  }
  const server = await serveCli([], options)
  t.teardown(() => server.kill('SIGKILL'))
  const post = (path, body, headers) =>
    fetch(server.url + path, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...headers },
      body: JSON.stringify(body),
    })

  const page = await (await fetch(server.url)).text()
  const font = filesOf('inkwarden')
    .find((path) => path.endsWith('.woff2'))
    .replace('app/build', '')
  for (const path of [/\/_app\/[^"]+\.js/.exec(page)[0], font])
    t.equal((await fetch(server.url + path)).status, 200, path)

  const password = 'a tide that nobody logged'
  const owner = await post('/api/setup', { email: 'ada@example.com', name: 'Ada', password })
  const cookie = owner.headers
    .getSetCookie()
    .map((line) => line.split(';')[0])
    .join('; ')
  const sample = await fetch(
    `${server.url}/api/projects/${(await owner.json()).projectId}/export?format=md`,
    { headers: { cookie } },
  )
  t.match(await sample.text(), /Hester/, 'the sample is there, and the child process that exports it')

  const as = ['--as', 'ben@example.com']
  writeFileSync(join(cwd, 'quay.md'), '# One\n\nThe lamp was lit.\n\n# Two\n\nThe boat came in.\n')
  await inkwarden(['user', 'add', as[1]], password)
  const { projectId } = JSON.parse(await inkwarden(['import', 'quay.md', ...as, '--own', '--ai', '--json']))
  const token = await inkwarden(['token', 'create', ...as, '--project', projectId, '--mode', 'auto'])
  const params = { name: 'edit_text', arguments: { note: 'One', find: 'lit', replace: 'dark' } }
  const headers = { authorization: `Bearer ${token}`, accept: 'application/json, text/event-stream' }
  await (await post('/mcp', { jsonrpc: '2.0', id: 1, method: 'tools/call', params }, headers)).json()
  t.match(await inkwarden(['export', projectId, ...as, '--format', 'md']), /The lamp was dark\./)
  await inkwarden(['backup', 'backup.gz'])
  t.ok(gunzipSync(readFileSync(join(cwd, 'backup.gz'))).includes(as[1]))

  const { code, stderr } = await server.kill('SIGTERM')
  t.deepEqual([code, stderr], [0, ''])
  t.deepEqual(written(), before)
})
