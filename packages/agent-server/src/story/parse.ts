import { InkwardenError } from '@inkwarden/protocol/run'
import type { z } from 'zod'

/** Checks input from outside. A failure names each wrong field and what is wrong with it. */
export function parse<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  const result = schema.safeParse(value, {
    error: (issue) => (issue.input === undefined ? 'is missing' : undefined),
  })
  if (result.success) return result.data
  const { issues } = result.error
  const problems = issues.slice(0, 5).map((issue) => {
    const wrongKey = issue.code === 'invalid_key' ? issue.issues[0] : undefined
    const { message } = wrongKey ?? issue
    const field = wrongKey
      ? `${issue.path.slice(0, -1).join('.')}: a name`
      : issue.path.join('.') || 'the request'
    return /^[a-z]/.test(message) ? `${field} ${message}` : `${field}: ${message}`
  })
  const code = issues.every((issue) => issue.code === 'too_big') ? 'too_large' : 'bad_request'
  throw new InkwardenError(code, `${problems.join('; ').slice(0, 1_000)}.`)
}

/** An id that cannot exist looks the same as one that does not. */
export function checkId(id: string, what: string): string {
  if (!/^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/.test(id)) throw notFound(what)
  return id
}

export function notFound(what: string): InkwardenError {
  return new InkwardenError('not_found', `There is no such ${what}.`)
}
