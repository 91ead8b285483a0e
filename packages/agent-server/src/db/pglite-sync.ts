/*
 * PGlite starts PostgreSQL with fsync off, and its file system ignores fsync even when it is on, so a power cut
 * could take acknowledged commits. These options turn it on and pass it to the disk. They rely on the internals of
 * the exact PGlite version in package.json, and a test counts the syncs.
 */
import fs from 'node:fs'
import { PGlite, type Extension, type PGliteOptions } from '@electric-sql/pglite'
import { syncDirectory } from './disk.js'

interface Stream {
  /** Node's descriptor. Directories have none. */
  nfd?: number
  node: unknown
}

/** Emscripten's bridge to `node:fs`. */
interface NodeFileSystem {
  stream_ops: { fsync?(stream: Stream): number }
  realPath(node: unknown): string
  /** Turns Node's errors into errno values, which PostgreSQL then acts on. */
  tryFSOperation(operation: () => void): void
}

function addFsync(module: unknown): void {
  const files = (module as { NODEFS: NodeFileSystem }).NODEFS
  files.stream_ops.fsync = ({ nfd, node }) => {
    files.tryFSOperation(() => (nfd === undefined ? syncDirectory(files.realPath(node)) : fs.fsyncSync(nfd)))
    return 0
  }
}

/** As an extension it is in place before PostgreSQL starts, so crash recovery is synced too. */
const fsync: Extension = {
  name: 'fsync',
  setup: async (_pglite, options: { preRun: unknown[] }) => ({
    emscriptenOpts: { ...options, preRun: [...options.preRun, addFsync] },
  }),
}

export const durable: PGliteOptions = {
  extensions: { fsync },
  startParams: [
    ...PGlite.defaultStartParams.filter((parameter) => parameter !== '-F'),
    ...['-c', 'fsync=on'],
    // The default method is fdatasync, which Emscripten drops before it reaches a file system.
    ...['-c', 'wal_sync_method=fsync'],
  ],
}
