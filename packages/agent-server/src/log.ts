import { InkwardenError } from '@inkwarden/protocol/run'
import { pino, type DestinationStream, type Logger } from 'pino'
import type { Settings } from './settings.js'

export type Log = Logger

/** JSON lines on standard error. Log an error as `{ err }`, which leaves out whatever could quote a story. */
export function createLog(level: Settings['logLevel'], destination: DestinationStream = process.stderr): Log {
  return pino({ level, base: undefined, serializers: { err: withoutContent } }, destination)
}

/** Database errors carry their query's parameters and rows as properties, so only listed ones are kept. */
function withoutContent(error: unknown): object {
  if (!(error instanceof Error)) return { type: typeof error }
  const code = 'code' in error ? String(error.code) : undefined
  // Our own messages name notes; a parser's, and those of SQL's class 22, repeat their input.
  const quotesInput =
    error instanceof InkwardenError || error instanceof SyntaxError || code?.startsWith('22')
  return {
    type: error.name,
    code,
    message: quotesInput ? undefined : error.message,
    stack: error.stack?.replace(error.message, '').match(/(?<=^ {4})at .*/gm),
    cause: error.cause === undefined ? undefined : withoutContent(error.cause),
  }
}
