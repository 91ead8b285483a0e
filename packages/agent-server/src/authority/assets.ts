import { Label, limits, newId, type Card, type Command } from '@inkwarden/protocol'
import { accessOf } from '../accounts/access.js'
import type { Sql } from '../db/tables.js'
import { hashOf, storeAsset } from '../ledger/assets.js'
import type { Address } from '../ledger/ledger.js'
import { notFound } from '../story/parse.js'
import type { Cards } from './cards.js'
import { mayEdit } from './permission.js'
import type { Projects } from './projects.js'

export interface AssetFile {
  hash: string
  /** Reads the bytes, which a caller who holds them already need not do. */
  load(): Promise<{ mediaType: string; data: Uint8Array }>
}

/** The pictures of characters, locations and props. */
export class Assets {
  readonly #sql: Sql
  readonly #projects: Projects
  readonly #cards: Cards

  constructor(sql: Sql, projects: Projects, cards: Cards) {
    this.#sql = sql
    this.#projects = projects
    this.#cards = cards
  }

  /** One card makes the asset and gives it to the note. `read` is called only for someone who may edit. */
  async setImage(
    userId: string,
    { noteId, ...address }: Address & { noteId: string },
    fileName: string,
    read: () => Promise<Uint8Array>,
  ): Promise<Card> {
    const { projectId } = address
    mayEdit(await accessOf(this.#sql, userId, projectId))
    const data = await read()
    const asset = newId()
    const name = Label.catch('Picture').parse(fileName.slice(0, limits.title).toWellFormed())
    const commands: Command[] = [
      {
        type: 'record.create',
        record: asset,
        of: 'asset',
        fields: { name, kind: 'image', hash: hashOf(data) },
      },
      { type: 'note.update', note: noteId, fields: { image: asset } },
    ]
    return this.#cards.send(userId, address, commands, undefined, (draft, access) =>
      storeAsset(draft.sql, projectId, access, data),
    )
  }

  /** Throws `not_found` unless the person may read the project. */
  async find(userId: string, address: Address, assetId: string): Promise<AssetFile> {
    const { projectId } = address
    const hash = (await this.#projects.at(userId, address)).story.find('asset', assetId)?.hash
    if (!hash) throw notFound('picture')
    const file = this.#sql
      .selectFrom('assetData')
      .select(['mediaType', 'data'])
      .where((row) => row.and({ projectId, hash }))
    return { hash, load: () => file.executeTakeFirstOrThrow(() => notFound('picture')) }
  }
}
