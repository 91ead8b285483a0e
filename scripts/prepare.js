// Installs and builds whatever is missing or out of date. It runs before anything is installed, so it uses only
// Node, and it writes only to standard error, because standard output belongs to the command that follows.
import { spawnSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import '../bin/node-version.js'

export const root = fileURLToPath(new URL('..', import.meta.url))

const packages = ['protocol', 'agent-client', 'agent-server'].map((name) => `packages/${name}`)
const builds = {
  packages: {
    doing: 'Building the packages',
    inputs: ['package-lock.json', 'tsconfig.base.json', ...packages],
    outputs: packages.map((path) => `${path}/dist`),
    // Types are `npm run check`'s job.
    command: 'node node_modules/typescript/bin/tsc --build --noCheck',
    afterwards: () => packages.forEach(removeOrphans),
  },
  command: {
    doing: 'Building the server',
    inputs: ['package-lock.json', 'tsconfig.base.json', 'scripts/bundle.js', ...packages],
    outputs: ['dist'],
    command: 'node scripts/bundle.js',
  },
  app: {
    doing: 'Building the app',
    inputs: ['package-lock.json', 'packages/protocol', 'packages/agent-client', 'app'],
    outputs: ['app/build'],
    command: 'npm run build --workspace app',
  },
}

/** Brings the dependencies up to date, and then each of the named builds. Exits if that fails. */
export async function prepare(...names) {
  const chosen = names.map((name) => builds[name])
  if (!existsSync(lockFile) && installed() && chosen.every(built)) return
  await takeLock()
  if (!installed())
    run('Installing dependencies', 'npm ci --include=dev --ignore-scripts --no-audit --no-fund')
  for (const build of chosen.filter((build) => !built(build))) {
    const stamp = fingerprint(build.inputs)
    run(build.doing, build.command)
    build.afterwards?.()
    for (const output of build.outputs) writeFileSync(stampFile(output), stamp)
  }
  releaseLock()
}

const read = (path) => (existsSync(path) ? readFileSync(path, 'utf8') : undefined)
const stampFile = (output) => join(root, output, '.built-from')

/** npm records what it has installed, whichever command did it, and writes that record last. */
function installed() {
  const [wanted, present] = ['package-lock.json', 'node_modules/.package-lock.json'].map(
    (path) => JSON.parse(read(join(root, path)) ?? '{}').packages ?? {},
  )
  return Object.entries(wanted).every(
    ([path, { version, optional }]) =>
      !path.includes('node_modules') || (present[path] ? present[path].version === version : optional),
  )
}

function built({ inputs, outputs }) {
  const stamp = fingerprint(inputs)
  return outputs.every((output) => read(stampFile(output)) === stamp)
}

function fingerprint(inputs) {
  const hash = createHash('sha256')
  const add = (path) => {
    const stats = statSync(join(root, path))
    if (!stats.isDirectory()) return hash.update(`${path} ${stats.size} ${stats.mtimeMs}\n`)
    for (const name of readdirSync(join(root, path)).sort()) {
      if (!/^(\..*|node_modules|dist|build|test)$/.test(name)) add(`${path}/${name}`)
    }
  }
  inputs.forEach(add)
  return hash.digest('hex')
}

/** tsc leaves the output of a source file that has gone, which would then be tested and packed. */
function removeOrphans(folder) {
  for (const path of readdirSync(join(root, folder, 'dist'), { recursive: true })) {
    const source = path.replace(/\.(js|d\.ts)$/, '.ts')
    if (source !== path && !existsSync(join(root, folder, 'src', source)))
      rmSync(join(root, folder, 'dist', path))
  }
}

/** Shows the command's output only if it fails. */
function run(doing, command) {
  console.error(`${doing}…`)
  // An npm that started this, as in `npm install --global` or `npm pack --dry-run`, passes its options down.
  const env = Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^npm_config_(global|location|dry_run|package_lock)$/i.test(name),
    ),
  )
  const { status, stdout, stderr } = spawnSync(command, { cwd: root, env, shell: true, maxBuffer: Infinity })
  if (status !== 0) fail(`${stdout}${stderr}\n${doing} failed. The command was: ${command}`)
}

function fail(message) {
  console.error(message)
  process.exit(1)
}

// Commands started together on a fresh clone take turns. The file holds the id of the process whose turn it is.
const lockFile = join(root, '.prepare.lock')

async function takeLock() {
  for (let tries = 0; ; tries++) {
    try {
      writeFileSync(lockFile, String(process.pid), { flag: 'wx' })
      return process.on('exit', releaseLock)
    } catch (error) {
      if (error.code !== 'EEXIST') fail(`Cannot build in ${root}: ${error.message}`)
    }
    if (abandoned()) rmSync(lockFile, { force: true })
    else if (tries === 0) console.error(`Waiting for the build that holds ${lockFile}…`)
    await delay(200)
  }
}

function releaseLock() {
  process.off('exit', releaseLock)
  rmSync(lockFile, { force: true })
}

function abandoned() {
  try {
    const holder = Number(readFileSync(lockFile, 'utf8'))
    return holder === process.pid || !process.kill(holder, 0)
  } catch (error) {
    return error.code === 'ESRCH'
  }
}
