import { connect } from 'node:net'
import { InkwardenError } from '@inkwarden/protocol/run'
import type { Command } from 'commander'
import { awaitTurn, tryFolder } from '../db/data-folder.js'
import type { DatabaseLocation } from '../db/database.js'
import { optimiseLate } from '../db/pglite-tiering.js'
import { onMessage, send, withControlAddress, type ServerMessage } from './control.js'
import { locationOf } from './location.js'
import type { Operation, Stream } from './operation.js'

const print = (stream: Stream, text: string): void => void process[stream].write(text)

/** Runs an operation on the command's database: in this process if it can be opened, otherwise in its server. */
export async function perform<Input, Result>(
  command: Command,
  operation: Operation<Input, Result>,
  input: Input,
  signal: AbortSignal = new AbortController().signal,
): Promise<Result> {
  async function here(location: DatabaseLocation): Promise<{ result: Result }> {
    const [{ openInstance }, { readOwnSettings }] = await Promise.all([
      import('../instance.js'),
      import('../own-settings.js'),
    ])
    if ('folder' in location) optimiseLate()
    const { services, close } = await openInstance(location, readOwnSettings(process.env))
    return { result: await operation.run(input, { services, print, signal }).finally(close) }
  }

  const location = locationOf(command)
  if ('url' in location) return (await here(location)).result
  const { directory } = location
  const { result } = await awaitTurn(
    () => {
      signal.throwIfAborted()
      const folder = tryFolder(directory)
      return folder ? here({ folder }) : inServer<Result>(directory, operation.name, input, signal)
    },
    () => print('stderr', `Waiting for another Inkwarden process that is using ${directory}…\n`),
  )
  return result
}

/** Gives nothing if no server answers: another command has the database, or a server is starting or stopping. */
async function inServer<Result>(
  directory: string,
  operation: string,
  input: unknown,
  signal: AbortSignal,
): Promise<{ result: Result } | undefined> {
  let sent = false
  const exchange = (address: string) =>
    new Promise<{ result: Result }>((resolve, reject) => {
      const socket = connect(address)
      const stop = () => send(socket, { type: 'stop' })
      onMessage<ServerMessage>(socket, (message) => {
        if (message.type === 'ready') {
          signal.throwIfAborted()
          sent = true
          send(socket, { type: 'perform', operation, input })
          signal.addEventListener('abort', stop)
        } else if (message.type === 'print') print(message.stream, message.text)
        else if (message.type === 'result') resolve({ result: message.result as Result })
        else reject(new InkwardenError(message.error.code, message.error.message, message.error))
      })
      socket.on('error', reject).on('close', () => reject(new Error('The socket closed.')))
    })
  try {
    return await withControlAddress(directory, exchange)
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException
    if (error instanceof InkwardenError || code === 'EACCES') throw error
    if (!sent) return undefined
    throw new InkwardenError('server_unreachable', 'The server stopped before it had answered.', {
      remedy: 'Check whether the command took effect before you run it again.',
    })
  }
}
