// node scripts/build.js [packages] [app]: both, unless one is named.
import { prepare } from './prepare.js'

const named = process.argv.slice(2)
await prepare(...(named.length > 0 ? named : ['packages', 'app']))
