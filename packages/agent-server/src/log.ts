import { pino, type DestinationStream, type Logger } from 'pino'
import type { Settings } from './settings.js'

export type Log = Logger

/** JSON lines on standard error. Log an error as `{ err }`, which leaves out whatever could quote a story. */
export function createLog(level: Settings['logLevel'], destination: DestinationStream = process.stderr): Log {
  return pino(
    {
      level,
      base: undefined,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      serializers: { err: withoutContent },
    },
    destination,
  )
}

/** Its errors for a lost connection or a full pool have no code. */
const driver = /node_modules[\\/]pg(-pool)?[\\/]/

/** Database errors carry their query's parameters and rows as properties, so only listed ones are kept. */
function withoutContent(error: unknown): object {
  if (!(error instanceof Error)) return { type: typeof error }
  const code = 'code' in error ? String(error.code) : undefined
  const stack = error.stack?.replace(error.message, '').match(/(?<=^ {4})at .*/gm)
  // Our own messages name notes, and any library's may repeat its input. So do those of SQL's class 22.
  const fromSystem = 'syscall' in error
  const fromDatabase = 'severity' in error ? !code?.startsWith('22') : driver.test(stack?.[0] ?? '')
  return {
    type: error.name,
    code,
    message: fromSystem || fromDatabase ? error.message : undefined,
    stack,
    cause: error.cause === undefined ? undefined : withoutContent(error.cause),
  }
}
