// node bench/faults.mjs [--only kills,database,disk,model,sockets,backup] [--on pglite,postgres]
//   [--kills 100] [--restarts 12] [--seed 1]
// Does harm to servers of its own, on loopback, and checks what is left. docs/reliability.md describes each fault.
import { parseArgs } from 'node:util'
import { prepare } from '../scripts/prepare.js'

const option = (value) => ({ type: 'string', default: value })
const { values: flags } = parseArgs({
  options: {
    only: option('kills,database,disk,model,sockets,backup'),
    on: option('pglite,postgres'),
    kills: option('100'),
    restarts: option('12'),
    seed: option('1'),
  },
})

await prepare('packages', 'command', 'app')
const { seeded } = await import('./faults/stage.mjs')
for (const name of flags.only.split(',')) {
  console.log(`\n${name}, seed ${flags.seed}`)
  const { inflict } = await import(`./faults/${name}.mjs`)
  const counts = { kills: Number(flags.kills), restarts: Number(flags.restarts) }
  console.table(
    await inflict({ ...counts, engines: flags.on.split(','), random: seeded(Number(flags.seed)) }),
  )
}
