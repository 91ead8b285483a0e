import {
  Label,
  limits,
  newId,
  type AddedAsset,
  type AssetKind,
  type Command,
  type FieldsOf,
} from '@inkwarden/protocol'
import { sql as raw } from 'kysely'
import { accessOf } from '../accounts/access.js'
import type { Sql } from '../db/tables.js'
import { identify } from '../ledger/asset-types.js'
import { hashOf, storeAsset } from '../ledger/assets.js'
import type { Address } from '../ledger/ledger.js'
import { notFound } from '../story/parse.js'
import type { Cards } from './cards.js'
import { mayEdit } from './permission.js'
import type { Projects } from './projects.js'

export interface AssetFile {
  hash: string
  mediaType: string
  bytes: number
  /** Reads the bytes from `start` to `end`, both included. */
  load(range: { start: number; end: number }): Promise<Uint8Array>
}

export interface NewAsset {
  /** What it may turn out to be. */
  kinds: readonly AssetKind[]
  fields: Omit<FieldsOf<'asset'>, 'kind' | 'hash'>
  /** The note whose image it becomes, on the same card. */
  imageOf?: string
  /** Called only for someone who may edit. */
  read(): Promise<Uint8Array> | Uint8Array
}

/** A project's pictures and sounds. */
export class Assets {
  readonly #sql: Sql
  readonly #projects: Projects
  readonly #cards: Cards

  constructor(sql: Sql, projects: Projects, cards: Cards) {
    this.#sql = sql
    this.#projects = projects
    this.#cards = cards
  }

  /** The record and its bytes are committed together or not at all. */
  async add(
    userId: string,
    address: Address,
    { kinds, fields, imageOf, read }: NewAsset,
  ): Promise<AddedAsset> {
    const { projectId } = address
    mayEdit(await accessOf(this.#sql, userId, projectId))
    const data = await read()
    const { kind } = await identify(data, kinds)
    const asset = newId()
    const name = Label.catch(kind === 'image' ? 'Picture' : 'Sound').parse(
      fields.name.slice(0, limits.title).toWellFormed(),
    )
    const commands: Command[] = [
      {
        type: 'record.create',
        record: asset,
        of: 'asset',
        fields: { ...fields, name, kind, hash: hashOf(data) },
      },
    ]
    if (imageOf) commands.push({ type: 'note.update', note: imageOf, fields: { image: asset } })
    const card = await this.#cards.send(userId, address, commands, undefined, (draft, access) =>
      storeAsset(draft.sql, projectId, access, data),
    )
    return { asset, card }
  }

  /** Throws `not_found` unless the person may read the project. */
  async find(userId: string, address: Address, assetId: string): Promise<AssetFile> {
    const { projectId } = address
    const hash = (await this.#projects.at(userId, address)).story.find('asset', assetId)?.hash
    const missing = (): Error => notFound('picture or sound')
    if (!hash) throw missing()
    const file = this.#sql.selectFrom('assetData').where((row) => row.and({ projectId, hash }))
    return {
      ...(await file.select(['hash', 'mediaType', 'bytes']).executeTakeFirstOrThrow(missing)),
      async load({ start, end }) {
        const part = raw<Uint8Array>`substr(data, ${start + 1}, ${end - start + 1})`
        return (await file.select(part.as('part')).executeTakeFirstOrThrow(missing)).part
      },
    }
  }
}
