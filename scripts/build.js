// node scripts/build.js [packages] [command] [app]: all three, unless some are named.
import { prepare } from './prepare.js'

const named = process.argv.slice(2)
await prepare(...(named.length > 0 ? named : ['packages', 'command', 'app']))
