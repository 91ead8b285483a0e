// Builds the command into dist/: the server and its libraries in a few files. That loads in under half the time, and
// an installed copy runs the locked versions and needs no @inkwarden package from a registry. The root package's
// `dependencies` are the libraries that read files of their own, and stay outside.
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { build } from 'rolldown'
import { root } from './prepare.js'

const [server, dist] = [join(root, 'packages/agent-server'), join(root, 'dist')]
const manifestIn = (folder) => JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'))

/** Libraries try to load these, and do without. */
const optional = ['bufferutil', 'utf-8-validate', 'pg-native', 'supports-color']
const outside = [...Object.keys(manifestIn(root).dependencies), ...optional]

rmSync(dist, { recursive: true, force: true })
const { output } = await build({
  input: {
    cli: join(server, 'src/cli/index.ts'),
    'workshop-process': join(server, 'src/transfer/workshop-process.ts'),
  },
  cwd: root,
  platform: 'node',
  resolve: { conditionNames: ['inkwarden-source', 'node'], extensionAlias: { '.js': ['.ts', '.js'] } },
  external: (id) => outside.some((name) => id === name || id.startsWith(`${name}/`)),
  onLog: (_level, log, report) => log.code === 'UNRESOLVED_IMPORT' && report('error', log),
  // The server looks for its child process beside the running file, and for the sample two folders up.
  output: { dir: join(dist, 'server/code'), keepNames: true, comments: false },
})
cpSync(join(server, 'sample'), join(dist, 'sample'), { recursive: true })

const libraries = new Set()
for (const [id, { code }] of output.flatMap((chunk) => Object.entries(chunk.modules))) {
  const library = /node_modules[\\/](?!.*node_modules)(@[^\\/]+[\\/])?[^\\/]+/.exec(id)
  if (!library) continue
  libraries.add(id.slice(0, library.index) + library[0])
  // Pino looks for files only when it has a transport, and ours has none.
  if (code?.includes('__dirname') && !/pino|thread-stream/.test(library[0]))
    throw new Error(`${id} looks for files beside itself. Add its package to the root's dependencies.`)
}
writeFileSync(
  join(dist, 'licenses.md'),
  ['# Libraries in this bundle', ...new Set([...libraries].map(noticeOf).sort())].join('\n\n'),
)

function noticeOf(folder) {
  const { name, version, license } = manifestIn(folder)
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|copying|notice)/i.test(file))
    .map((file) => readFileSync(join(folder, file), 'utf8').trim())
  return [`## ${name} ${version} (${license})`, ...texts].join('\n\n')
}
