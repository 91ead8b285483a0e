import { diagnoseConnection, localFetch } from '@inkwarden/agent-client'
import { generateImage } from '@inkwarden/agent-client/images'
import { assetRules, type ImageOrder } from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import { browserKey } from '../models/browser-key'

/** Calls an endpoint on the person's own computer or network. If it does not answer, rejects with the cause. */
export async function generateHere(order: ImageOrder, personId: string, signal: AbortSignal): Promise<Blob> {
  const { baseUrl, prompt } = order
  const apiKey = browserKey(personId, baseUrl, 'image')
  try {
    const options = { ...order, apiKey, fetch: localFetch, limit: assetRules.image.bytes }
    return new Blob([(await generateImage(options, prompt, signal)).data])
  } catch (error) {
    if (!(error instanceof InkwardenError) || error.code !== 'model_unreachable') throw error
    const diagnosis = await diagnoseConnection({ provider: 'compatible', baseUrl }, signal)
    if (!diagnosis) throw error
    const { code, message, remedy, command } = diagnosis
    // The commands that it gives are for servers of text models.
    const advice =
      code === 'model_origin_refused'
        ? `Turn on CORS for ${location.origin} in the image server.`
        : 'Check the address, and start the image server.'
    throw new InkwardenError(code, message, { remedy: command ? advice : remedy })
  }
}
