import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { chmod, rm, writeFile } from 'node:fs/promises'
import { createServer, type Socket } from 'node:net'
import { InkwardenError } from '@inkwarden/protocol/run'
import type { Services } from '../services.js'
import { controlFile, onMessage, send, withControlAddress, type CallerMessage } from './control.js'
import type { OperationContext } from './operation.js'
import { operations } from './operations.js'

/** Performs operations for the command line. The caller must hold the data folder's lock. */
export async function acceptCommands(
  directory: string,
  services: Services,
): Promise<{ close(): Promise<void> }> {
  const stops = new Set<AbortController>()
  const working = new Set<Promise<void>>()

  async function answer(socket: Socket, name: string, input: unknown, signal: AbortSignal): Promise<void> {
    const context: OperationContext = {
      services,
      signal,
      print: (stream, text) => send(socket, { type: 'print', stream, text }),
    }
    try {
      const operation = operations.find((known) => known.name === name)
      if (!operation) {
        const remedy = 'Restart the server, so that both are the same version.'
        throw new InkwardenError('bad_request', `The running server does not know “${name}”.`, { remedy })
      }
      send(socket, { type: 'result', result: await operation.run(input as never, context) })
    } catch (err) {
      if (!(err instanceof InkwardenError)) services.log.error({ err, operation: name }, 'A command failed')
      const error = err instanceof InkwardenError ? err : new InkwardenError('internal', String(err))
      send(socket, { type: 'error', error: error.toJSON() })
    }
    socket.destroySoon()
  }

  const server = createServer((socket) => {
    const stop = new AbortController()
    stops.add(stop)
    socket.on('error', () => socket.destroy())
    socket.on('close', () => {
      stop.abort()
      stops.delete(stop)
    })
    onMessage<CallerMessage>(socket, (message) => {
      if (message.type === 'stop') return stop.abort()
      const work = answer(socket, message.operation, message.input, stop.signal).finally(() =>
        working.delete(work),
      )
      working.add(work)
    })
    send(socket, { type: 'ready' })
  })

  // Whatever is there was left by a killed server, since we hold the lock.
  const file = controlFile(directory)
  await rm(file, { force: true })
  if (process.platform === 'win32') await writeFile(file, `\\\\.\\pipe\\inkwarden-${randomUUID()}`)
  await withControlAddress(directory, (address) => once(server.listen(address), 'listening'))
  await chmod(file, 0o600)
  server.on('error', (err) => services.log.error({ err }, 'The command socket failed')).unref()

  return {
    async close() {
      const closed = once(server.close(), 'close')
      for (const stop of stops) stop.abort()
      await closed
      await Promise.all(working)
      await rm(file, { force: true })
    },
  }
}
