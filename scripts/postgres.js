// A throwaway PostgreSQL for the tests, from whatever copy is installed.
import { execFileSync, spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { tmpdir } from 'node:os'
import { delimiter, join } from 'node:path'

/** The folder that holds `initdb` and `postgres`. Debian keeps them off the PATH. */
function findBinaries() {
  const debian = '/usr/lib/postgresql'
  const versions = existsSync(debian) ? readdirSync(debian).sort((a, b) => b - a) : []
  const folders = [
    ...versions.map((version) => join(debian, version, 'bin')),
    ...process.env.PATH.split(delimiter),
  ]
  return folders.find((folder) => ['initdb', 'postgres'].every((name) => existsSync(join(folder, name))))
}

async function freePort() {
  const probe = createServer().listen(0, '127.0.0.1')
  await once(probe, 'listening')
  const { port } = probe.address()
  await once(probe.close(), 'close')
  return port
}

/**
 * Returns `{ url, stop }`, or throws the reason why there is none. `halt(signal)` ends it but keeps its data, and
 * `start()` starts it again unless it is running.
 */
export async function startPostgres({ parent = tmpdir(), durable = false } = {}) {
  const binaries = findBinaries()
  if (!binaries) throw new Error('PostgreSQL is not installed and DATABASE_URL is not set')
  const version = execFileSync(join(binaries, 'postgres'), ['--version'], { encoding: 'utf8' }).match(
    /\d+/,
  )[0]
  if (Number(version) < 15) throw new Error(`PostgreSQL ${version} is installed, and Inkwarden needs 15`)

  const folder = mkdtempSync(join(parent, 'inkwarden-postgres-'))
  const remove = () => rmSync(folder, { recursive: true, force: true })
  try {
    // PostgreSQL refuses to run as root.
    const user = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : {}
    if (user.uid) chownSync(folder, user.uid, user.gid)
    const options = {
      ...user,
      cwd: folder,
      env: { ...process.env, LC_ALL: 'C' },
      stdio: ['ignore', 'ignore', 'pipe'],
    }
    const password = randomUUID()
    writeFileSync(join(folder, 'password'), password, { mode: 0o644 })
    const cluster = [
      '-D',
      'data',
      '-U',
      'postgres',
      '-E',
      'UTF8',
      '-A',
      'password',
      '--pwfile=password',
      '--no-sync',
    ]
    execFileSync(join(binaries, 'initdb'), cluster, options)

    const port = await freePort()
    const settings = ['-h', '127.0.0.1', '-p', String(port), '-k', '', '-c', `fsync=${durable}`, '-N', '200']
    let server, exited
    async function start() {
      if (server?.exitCode === null && server.signalCode === null) return
      server = spawn(join(binaries, 'postgres'), ['-D', 'data', ...settings], options)
      exited = once(server, 'exit')
      let log = ''
      await new Promise((resolve, reject) => {
        server.stderr.on(
          'data',
          (chunk) => (log += chunk).includes('ready to accept connections') && resolve(),
        )
        exited.then(() => reject(new Error(`PostgreSQL did not start: ${log}`)), reject)
      })
      server.stderr.removeAllListeners('data').resume()
    }
    const halt = (signal) => (server.kill(signal), exited)
    await start()
    return {
      url: `postgres://postgres:${password}@127.0.0.1:${port}/postgres`,
      start,
      halt,
      stop: () => halt('SIGINT').then(remove),
    }
  } catch (error) {
    remove()
    throw error
  }
}
