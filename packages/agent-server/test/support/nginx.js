import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { chmodSync, existsSync, readFileSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { delimiter, join } from 'node:path'
import { scratchFolder } from './folder.js'

export const site = readFileSync(new URL('../../../../deploy/nginx.conf', import.meta.url), 'utf8')

export const nginxProgram = [...(process.env.PATH ?? '').split(delimiter), '/usr/sbin']
  .map((folder) => join(folder, 'nginx'))
  .find(existsSync)

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address()
  await once(server.close(), 'close')
  return port
}

/** An nginx of its own on deploy/nginx.conf, in which only the ports and the log folder are changed. */
export async function startNginx(port, upstreamUrls) {
  const folder = scratchFolder()
  // Started by root, its worker runs as nobody.
  chmodSync(folder, 0o755)
  const [first, second] = upstreamUrls.map((url) => new URL(url).port)
  const ports = { 8080: port, 4747: first, 4748: second }
  const here = site
    .replace(/(?<=127\.0\.0\.1:)\d+/g, (usual) => ports[usual])
    .replaceAll('/var/log/nginx', folder)
  const spools = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (name) => `${name}_temp_path ${name};`,
  )
  writeFileSync(
    join(folder, 'nginx.conf'),
    `daemon off; pid pid; error_log stderr notice; events {} http { access_log off; ${spools.join(' ')}\n${here} }`,
  )

  const child = spawn(nginxProgram, ['-p', folder, '-c', 'nginx.conf', '-e', 'stderr'], {
    stdio: ['ignore', 'ignore', 'pipe'],
  })
  const ended = once(child, 'close')
  let said = ''
  await new Promise((resolve, reject) => {
    child.stderr.on('data', (text) => /start worker process/.test((said += text)) && resolve())
    ended.then(() => reject(new Error(`nginx did not start:\n${said}`)), reject)
  })
  return {
    logs: () =>
      ['inkwarden.log', 'error.log'].map((name) => readFileSync(join(folder, name), 'utf8')).join(''),
    stop: () => (child.kill(), ended),
  }
}
