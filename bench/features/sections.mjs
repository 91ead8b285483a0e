import { app } from './app.mjs'
import { branches, branchingStories } from './branches.mjs'
import { commands, starting } from './commands.mjs'
import { reading } from './reading.mjs'
import { runs } from './runs.mjs'
import { transfer } from './transfer.mjs'
import { writing } from './writing.mjs'

/** Any row can run alone. Those that add much to a book come last, so that the others find it as it was imported. */
export const sections = {
  'Start-up': starting,
  Reading: reading,
  Commands: commands,
  'Import and export': transfer,
  Writing: writing,
  Runs: runs,
  'The app': app,
  Branches: branches,
  'Branching stories': branchingStories,
}
