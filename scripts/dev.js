// The server from source, restarted on every change, behind Vite. It has its own data folder and port, so that it
// can run beside `npm start`. Arguments go to Vite.
import { spawn } from 'node:child_process'
import { join } from 'node:path'
import { prepare, root } from './prepare.js'

await prepare()

const port = '4748'
const fromSource = ['--conditions=inkwarden-source', '--import=tsx', '--watch', '--watch-preserve-output']
const serve = ['bin/inkwarden.js', 'serve', '--port', port, '--data', '.dev-data']
const vite = [
  join(root, 'node_modules/vite/bin/vite.js'),
  'dev',
  '--clearScreen=false',
  ...process.argv.slice(2),
]
const children = [
  spawn(process.execPath, [...fromSource, ...serve], { cwd: root, stdio: ['ignore', 'ignore', 'inherit'] }),
  spawn(process.execPath, vite, {
    cwd: join(root, 'app'),
    env: { ...process.env, INKWARDEN_URL: `http://127.0.0.1:${port}` },
    stdio: 'inherit',
  }),
]

const stop = () => children.forEach((child) => child.kill())
process.on('SIGINT', stop).on('SIGTERM', stop)
for (const child of children) {
  child.on('exit', (code) => {
    process.exitCode ||= code ?? 0
    stop()
  })
}
