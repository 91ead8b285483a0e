import type { Log } from '../log.js'
import type { Database } from '../db/database.js'
import { Ledger } from '../ledger/ledger.js'
import { Assets } from './assets.js'
import { Branches } from './branches.js'
import { Cards } from './cards.js'
import { Projects } from './projects.js'
import { Typing } from './typing.js'
import { Undo } from './undo.js'
import { Versions } from './versions.js'

/** Everything that reads or changes a story on someone's behalf. */
export class Authority {
  readonly ledger: Ledger
  readonly projects: Projects
  readonly cards: Cards
  readonly undo: Undo
  readonly typing: Typing
  readonly versions: Versions
  readonly branches: Branches
  readonly assets: Assets

  constructor(database: Database, log: Log) {
    this.ledger = new Ledger(database)
    this.projects = new Projects(this.ledger)
    this.cards = new Cards(this.ledger)
    this.undo = new Undo(this.ledger)
    this.typing = new Typing(this.ledger, this.projects, log)
    this.versions = new Versions(this.ledger, this.projects)
    this.branches = new Branches(this.ledger)
    this.assets = new Assets(database.sql, this.projects, this.cards)
  }

  async close(): Promise<void> {
    this.typing.close()
    await this.ledger.settled()
  }
}
