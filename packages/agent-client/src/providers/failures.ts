import { InkwardenError, type ErrorCode } from '@inkwarden/protocol/run'
import { isObject } from '../json.js'

/** Servers disagree on statuses, and an error inside a stream has none, so the wording is asked first. */
const byWording: [RegExp, ErrorCode][] = [
  [/insufficient_quota|credit balance|insufficient (credits|balance)/i, 'model_quota'],
  // OpenAI calls it a rate limit when one request is over a minute's allowance, but no wait helps.
  [/request too large/i, 'context_overflow'],
  [/requires moderation/i, 'model_declined'],
  [/overloaded|rate.?limit|too many requests|loading model|server busy/i, 'model_busy'],
  [
    /exceed.{0,40}context|context.{0,40}(exceed|overflow|too (long|small))|maximum context|greater than the context|(prompt|input) is too long|no user query found/i,
    'context_overflow',
  ],
  [/not support tools|support tool use|enable-auto-tool-choice|requires --jinja/i, 'model_lacks_tools'],
  [
    /pars(e|ing) (the )?tool.?call|XML syntax error|tool_use_failed|failed to parse input at/i,
    'malformed_call',
  ],
  [/model_not_found|model.{0,200}(not found|does not exist)|not a valid model|"model: /i, 'model_not_found'],
  [/authentication_error|(invalid|incorrect).(x-)?api.key/i, 'model_key_refused'],
]

const byStatus: Record<number, ErrorCode> = {
  401: 'model_key_refused',
  402: 'model_quota',
  403: 'model_key_refused',
  404: 'model_bad_address',
  405: 'model_bad_address',
  408: 'model_busy',
  413: 'context_overflow',
  429: 'model_busy',
  503: 'model_busy',
  529: 'model_busy',
}

function wordsOf(error: unknown): string {
  if (!isObject(error)) return typeof error === 'string' ? error : (JSON.stringify(error) ?? '')
  const words = wordsOf(error.error ?? error.message ?? error.detail ?? JSON.stringify(error))
  // OpenRouter's own message is generic; the upstream provider's is in `raw`.
  return isObject(error.metadata) && error.metadata.raw ? `${words}: ${wordsOf(error.metadata.raw)}` : words
}

export interface Refusal {
  /** The parsed body or frame, or its text. */
  body: unknown
  /** Absent for an error inside a stream. */
  status?: number
  retryAfter?: number
}

/** The one reading of what a model server says went wrong. The key never appears in the message. */
export function failureOf(
  { body, status, retryAfter }: Refusal,
  host: string,
  apiKey?: string,
): InkwardenError {
  const stated = isObject(body) && isObject(body.error) ? Number(body.error.code) : NaN
  const number = status ?? (stated >= 400 ? stated : 500)
  const whole = (JSON.stringify(body) ?? '').slice(0, 4_000)
  const code =
    byWording.find(([wording]) => wording.test(whole))?.[1] ??
    byStatus[number] ??
    (number < 500 ? 'model_rejected' : 'model_failed')
  const said = wordsOf(body).trim()
  const words = /^<(!doctype|html)/i.test(said)
    ? 'a web page'
    : apiKey
      ? said.replaceAll(apiKey, '[key]')
      : said
  const message = `${host} ${status ? `answered ${status}` : 'failed'}${words ? `: ${words.slice(0, 500)}` : '.'}`
  return new InkwardenError(code, message, { retryAfter })
}

/** What a rejected `fetch` or a broken body means. A coded error from an injected `fetch` passes through. */
export function networkFailure(error: unknown, code: ErrorCode, message: string): InkwardenError {
  const cause = error instanceof Error ? error.cause : undefined
  if (error instanceof InkwardenError) return error
  if (cause instanceof InkwardenError) return cause
  const reason = isObject(cause) ? (cause.code ?? cause.message) : undefined
  // Node's fetch has a limit of its own, 300 seconds.
  const timedOut = reason === 'UND_ERR_HEADERS_TIMEOUT' || reason === 'UND_ERR_BODY_TIMEOUT'
  return new InkwardenError(timedOut ? 'model_silent' : code, `${message}${reason ? ` (${reason})` : ''}.`, {
    cause: error,
  })
}

/** The server is there but refused a look-up. It may still chat: a proxy or a key may allow nothing else. */
export function lacksRoute(error: unknown): error is InkwardenError {
  return (
    error instanceof InkwardenError && error.code.startsWith('model_') && error.code !== 'model_unreachable'
  )
}

/** The seconds that a `Retry-After` header asks for, as a number or as a date. */
export function retryAfterOf(header: string | null): number | undefined {
  if (!header) return undefined
  const seconds = Number.isNaN(Number(header)) ? (Date.parse(header) - Date.now()) / 1000 : Number(header)
  return Number.isNaN(seconds) ? undefined : Math.max(0, Math.ceil(seconds))
}
