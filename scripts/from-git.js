// npm's `prepare` step, the only one that it runs before it packs a git dependency. It also runs it after an install
// in the checkout itself, where nothing is built until it is needed.
import { existsSync, realpathSync } from 'node:fs'
import { prepare, root } from './prepare.js'

const project = process.env.npm_config_local_prefix
if (!project || !existsSync(project) || realpathSync(project) !== realpathSync(root))
  await prepare('command', 'app')
