import { randomUUID } from 'node:crypto'
import { generateImage } from '@inkwarden/agent-client/images'
import {
  assetRules,
  visualStyleOf,
  type AddedAsset,
  type ImageEvent,
  type ImageRequest,
} from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import { mayUseAi } from '../../authority/permission.js'
import { identify } from '../../ledger/asset-types.js'
import { noRoomFor } from '../../ledger/assets.js'
import { hasRoomFor } from '../../ledger/storage.js'
import { recordImageCall, settleImageCall } from '../../models/credits.js'
import { addressOf } from '../../models/own-models.js'
import { admit, givenUp, type InlineParts, type InlinePlace } from '../inline/inline-actions.js'
import { subjectOf } from './image-prompt.js'

/** Generates pictures for a note and keeps them as its tries. The note itself is not changed: the person chooses one. */
export class Generations {
  readonly #parts: InlineParts

  constructor(parts: InlineParts) {
    this.#parts = parts
  }

  /** Rejects with any refusal before the first event. What fails after that is an event. */
  async generate(
    place: InlinePlace,
    request: ImageRequest,
    signal: AbortSignal,
    report: (event: ImageEvent) => void,
  ): Promise<void> {
    const { database, authority, models, rates } = this.#parts
    const { userId, projectId } = place
    const { reading, note } = await admit(authority, place)
    const { access, story } = reading
    subjectOf(note)
    const { choice, options } = await models.images.open(userId, projectId, access.workspaceId)
    // Room for the largest, so that nobody pays for a picture that cannot be kept.
    if (!(await hasRoomFor(database.sql, access, assetRules.image.bytes)))
      throw noRoomFor(`another picture of up to ${assetRules.image.bytes / 1e6} MB`)
    await rates.consume('image', userId)
    signal.throwIfAborted()

    const style = !request.direct && visualStyleOf(story)?.text.trim()
    const prompt = style ? `${request.prompt}\n\nStyle: ${style}` : request.prompt
    const { model, size, source } = choice
    const call = { userId, runId: randomUUID() }
    await recordImageCall(database.sql, { ...call, workspaceId: access.workspaceId, model, source })
    if (!options)
      return report({ type: 'order', call: call.runId, baseUrl: addressOf(choice), model, size, prompt })

    report({ type: 'working' })
    try {
      const picture = await checked(await generateImage(options, prompt, signal))
      await settleImageCall(database.sql, call, picture)
      report({ type: 'made', asset: (await this.#keep(place, request.prompt, picture.data)).asset })
    } catch (error) {
      if (givenUp(signal) && error === signal.reason) return
      if (!(error instanceof InkwardenError)) throw error
      await settleImageCall(database.sql, call, 'failed')
      report({ type: 'failed', error: error.toJSON() })
    }
  }

  /** Takes the picture that a tab has made for an order. `read` is called only for someone who may use AI. */
  async handIn(
    place: InlinePlace,
    call: string,
    read: () => Promise<{ prompt: string; data: Uint8Array }>,
  ): Promise<AddedAsset> {
    const { database, authority } = this.#parts
    mayUseAi((await authority.projects.at(place.userId, place)).access)
    const { prompt, data } = await checked(await read())
    await settleImageCall(database.sql, { userId: place.userId, runId: call }, {})
    return this.#keep(place, prompt, data)
  }

  /** If the note has gone meanwhile, the picture goes to the library instead of being lost. */
  async #keep(place: InlinePlace, prompt: string, data: Uint8Array): Promise<AddedAsset> {
    const { assets, projects } = this.#parts.authority
    const { userId, projectId, branchId, noteId } = place
    const note = (await projects.at(userId, { projectId, branchId })).story.findNote(noteId)
    // A model can list assets by name, and a name would be trusted where the title is not.
    const name = note?.trusted ? note.title : 'Generated picture'
    const home = note ? { madeFor: note.id } : { library: true }
    const fields = { name, prompt, madeAt: new Date().toISOString(), ...home }
    return assets.add(userId, { projectId, branchId }, { kinds: ['image'], fields, read: () => data })
  }
}

/** An upload's own check, in words that fit an endpoint's answer. */
async function checked<Picture extends { data: Uint8Array }>(picture: Picture): Promise<Picture> {
  await identify(picture.data, ['image']).catch((error: InkwardenError) => {
    if (error.code !== 'bad_file') throw error
    const message = `What the image model sent is not a ${assetRules.image.formats}.`
    throw new InkwardenError('bad_file', message, { remedy: 'Try again, or choose another image model.' })
  })
  return picture
}
