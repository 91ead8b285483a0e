import { prepare } from './prepare.js'

await prepare('packages', 'app')
