/*
 * While a server holds the embedded database, commands reach it through a socket inside the data folder's
 * owner-only `run` folder. Each connection carries one operation, as lines of JSON.
 */
import { mkdtemp, readFile, rm, symlink } from 'node:fs/promises'
import type { Socket } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { ErrorBody } from '@inkwarden/protocol/run'
import { runFolder } from '../db/data-folder.js'
import type { Stream } from './operation.js'

export type CallerMessage = { type: 'perform'; operation: string; input: unknown } | { type: 'stop' }

export type ServerMessage =
  /** Until this arrives nothing has been done, and the caller may try elsewhere. */
  | { type: 'ready' }
  | { type: 'print'; stream: Stream; text: string }
  | { type: 'result'; result: unknown }
  | { type: 'error'; error: ErrorBody }

export function send(socket: Socket, message: CallerMessage | ServerMessage): void {
  if (socket.writable) socket.write(`${JSON.stringify(message)}\n`)
}

/** Not `readline`, which also breaks at U+2028, a character that JSON leaves as it is. */
export function onMessage<Message>(socket: Socket, listener: (message: Message) => void): void {
  let unfinished = ''
  socket.setEncoding('utf8').on('data', (chunk: string) => {
    const lines = chunk.split('\n')
    lines[0] = unfinished + lines[0]
    unfinished = lines.pop() ?? ''
    try {
      for (const line of lines) listener(JSON.parse(line) as Message)
    } catch (error) {
      socket.destroy(error as Error)
    }
  })
}

/** The socket itself or, on Windows, a file that holds the random name of a pipe. */
export function controlFile(directory: string): string {
  return join(runFolder(directory), 'control')
}

/** macOS has the lowest limit on a socket's path, 103 bytes, and Node cuts a longer one short without a word. */
const longestSocketPath = 100

/** Calls `use` with an address for the folder's socket, which is good until `use` settles. */
export async function withControlAddress<Result>(
  directory: string,
  use: (address: string) => Promise<Result>,
): Promise<Result> {
  const file = controlFile(directory)
  if (process.platform === 'win32') return use(await readFile(file, 'utf8'))
  if (Buffer.byteLength(file) <= longestSocketPath) return use(file)
  const parent = Buffer.byteLength(tmpdir()) < longestSocketPath - 30 ? tmpdir() : '/tmp'
  const shortcut = await mkdtemp(join(parent, 'inkwarden-'))
  try {
    await symlink(runFolder(directory), join(shortcut, 'run'))
    return await use(join(shortcut, 'run', 'control'))
  } finally {
    await rm(shortcut, { recursive: true })
  }
}
