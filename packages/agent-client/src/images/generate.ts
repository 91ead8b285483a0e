import { InkwardenError, type Usage } from '@inkwarden/protocol/run'
import { isObject, parseJson } from '../json.js'
import { Endpoint, type EndpointOptions } from '../providers/endpoint.js'
import { decoded, downloaded, tooLarge } from './picture.js'

export interface ImageOptions extends Omit<EndpointOptions, 'provider'> {
  model: string
  /** Such as `1024x1536`. Absent: the model's own choice. */
  size?: string
  /** The most bytes to take. */
  limit: number
  /** For a picture that the endpoint has put on another origin. Without it, such an answer is refused. */
  fetchElsewhere?: EndpointOptions['fetch']
}

export interface GeneratedImage {
  /** As the endpoint gave them. Nothing here checks that they are a picture. */
  data: Uint8Array<ArrayBuffer>
  usage?: Usage
}

/** OpenAI's GPT image models always answer in base64, and refuse to be asked for it. */
const alwaysBase64 = /gpt-image/i
const safetyRefusal = /safety system|moderation|content.?(policy|filter)/i

/** One picture from an OpenAI-compatible `images/generations`. Rejects with an `InkwardenError`, or an abort's reason. */
export async function generateImage(
  options: ImageOptions,
  prompt: string,
  signal?: AbortSignal,
): Promise<GeneratedImage> {
  const { model, size, limit } = options
  const baseUrl = options.baseUrl?.replace(/\/images\/generations\/*$/, '')
  const endpoint = new Endpoint({ ...options, provider: 'compatible', baseUrl })
  const route = `${endpoint.base}/images/generations`
  // Base64 is asked for because an address is one more request, to a place that nobody chose.
  const ask = (base64: boolean): Promise<Response> => {
    const request = { model, prompt, n: 1, size, response_format: base64 ? 'b64_json' : undefined }
    return endpoint.send(route, JSON.stringify(request), signal).catch((error: unknown) => {
      if (!(error instanceof InkwardenError)) throw error
      if (base64 && error.message.includes('response_format')) return ask(false)
      throw reworded(error)
    })
  }

  const text = await endpoint.textOf(await ask(!alwaysBase64.test(model)), signal)
  const answer = parseJson(text)
  if (!isObject(answer)) throw text.length > limit ? tooLarge(limit) : endpoint.notAModelServer()
  if (answer.error) throw reworded(endpoint.failure({ body: answer }))
  if (!Array.isArray(answer.data)) throw endpoint.notAModelServer()

  const { b64_json: base64, url } = isObject(answer.data[0]) ? answer.data[0] : { b64_json: '', url: '' }
  const given = [base64, url].find((each): each is string => typeof each === 'string' && each !== '')
  if (!given) {
    const message = `${endpoint.host} answered with no picture, as some do when their filter holds one back.`
    throw new InkwardenError('model_declined', message, { remedy: 'Reword the prompt.' })
  }
  const inline = given === base64 || given.startsWith('data:')
  const data = inline ? decoded(given, endpoint) : await downloaded(given, route, options, signal)
  if (data.length > limit) throw tooLarge(limit)
  return { data, usage: usageOf(answer.usage) }
}

function reworded(error: InkwardenError): InkwardenError {
  const { code, message } = error
  if (safetyRefusal.test(message))
    return new InkwardenError('model_declined', message, { remedy: 'Reword the prompt.' })
  if (code === 'context_overflow') return new InkwardenError(code, message, { remedy: 'Shorten the prompt.' })
  if (code !== 'model_bad_address') return error
  return new InkwardenError(code, message, { remedy: 'Check that the address is that of an images API.' })
}

function usageOf(usage: unknown): Usage | undefined {
  if (!isObject(usage)) return undefined
  const count = (value: unknown): number => Math.min(Math.max(Math.trunc(Number(value)) || 0, 0), 1e8)
  return { input: count(usage.input_tokens), output: count(usage.output_tokens) }
}
