/*
 * PostgreSQL answers some failures, such as a full disk under its log, by ending its process. In PGlite the process
 * is ours and goes on, and the next query spins for ever on a lock that the failure left held. So a session reads
 * PostgreSQL's log, and sends nothing more after such a failure. Its files are then as after `kill -9`.
 */
import { PGlite, types, type PGliteOptions } from '@electric-sql/pglite'

export interface Session {
  pglite: PGlite
  /** Why PostgreSQL has stopped. Every query then throws this. */
  readonly crash: Error | undefined
  close(): Promise<void>
}

/** With `%e` as its prefix, a line of the log starts with its SQLSTATE. Text that a message quotes is indented. */
const lastWords = /^(\w{5}) (?:FATAL|PANIC): +(.*)|^Aborted\(/

/** PGlite's own conversions of `bytea` go a byte at a time, which for a book's text is most of a second. */
const hexadecimal: PGliteOptions = {
  parsers: { [types.BYTEA]: (text) => new Uint8Array(Buffer.from(text.slice(2), 'hex')) },
  serializers: { [types.BYTEA]: (bytes: Uint8Array) => `\\x${Buffer.from(bytes).toString('hex')}` },
}

/** Rejects with PostgreSQL's own reason, where it gave one. */
export async function openSession(options: PGliteOptions): Promise<Session> {
  let crash: Error | undefined
  const pglite = new PGlite({
    ...options,
    ...hexadecimal,
    startParams: [...(options.startParams ?? PGlite.defaultStartParams), '-c', 'log_line_prefix=%e '],
    onStderr(line) {
      const [said, code, message = 'PostgreSQL aborted'] = lastWords.exec(line) ?? []
      if (said) crash ??= Object.assign(new Error(message), { code, severity: 'FATAL' })
      return false
    },
  })
  const check = (): void => {
    if (crash) throw crash
  }
  const send = pglite.execProtocolRawSync.bind(pglite)
  pglite.execProtocolRawSync = (message) => {
    check()
    const answer = send(message)
    check()
    return answer
  }

  // PGlite's own `close` would write a checkpoint from whatever the failure left in memory.
  const abandon = (): void => (pglite.Module as PGlite['Module'] | undefined)?.FS.quit()
  await pglite.waitReady.catch((error: unknown) => {
    abandon()
    throw crash ?? error
  })
  return {
    pglite,
    get crash() {
      return crash
    },
    close: async () => (crash ? abandon() : pglite.close()),
  }
}
