// npm run bench -- [--only a,b] [--workloads text,loop,args,args4,size] [--runs 30] [--warmup 10]
import { execSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { cpus, loadavg } from 'node:os'
import { parseArgs } from 'node:util'
import { prepare } from '../scripts/prepare.js'
import { contestants, fromRoot } from './lib/harness.mjs'
import { timeLoops } from './loop.mjs'

const option = (value) => ({ type: 'string', default: value })
const { values: flags } = parseArgs({
  options: {
    only: option(''),
    workloads: option('text,loop,args,args4,size'),
    runs: option('30'),
    warmup: option('10'),
  },
})
if (!flags.only && parseInt(process.versions.node) < 24) {
  console.error('The other libraries need Node 24, so only Inkwarden and the floor will run.')
  flags.only = 'floor,inkwarden'
}

await prepare('packages')
if (!existsSync(fromRoot('node_modules/.package-lock.json'))) {
  execSync('npm ci --ignore-scripts --loglevel error', { cwd: fromRoot(''), stdio: ['ignore', 2, 2] })
}

const names = contestants(flags.only)
const workloads = flags.workloads.split(',')
const timed = workloads.filter((name) => name !== 'size')
await timeLoops(names, timed, { runs: Number(flags.runs), warmup: Number(flags.warmup) })
if (workloads.includes('size')) {
  // It imports esbuild, which may have been installed only just now.
  const { weighBundles } = await import('./size.mjs')
  await weighBundles(names)
}
console.log(
  `Node ${process.versions.node}, ${cpus().length} × ${cpus()[0].model}, load ${loadavg()[0].toFixed(1)}`,
)
