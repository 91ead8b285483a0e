import { mainBranch, type NoteAddress } from '@inkwarden/protocol'
import * as idb from 'lib0/indexeddb'
import { IndexeddbPersistence } from 'y-indexeddb'
import * as Y from 'yjs'

/** One person's hold on one life of a note's text. Nothing cached for one is ever read for another. */
export interface Holding extends NoteAddress {
  personId: string
}

/** Text that this browser kept and that must never be synced. */
export interface RecoveredCopy {
  id: number
  /** Why the note does not have it. */
  reason: string
  /** A Yjs update. */
  state: Uint8Array
}

/** Where y-indexeddb keeps a document's updates. */
const updatesStore = 'updates'
const copiesStore = 'copies'

function projectKey({ personId, projectId }: Pick<Holding, 'personId' | 'projectId'>): string {
  return `inkwarden/${personId}/${projectId}/`
}

function noteKey(holding: Holding): string {
  return `${projectKey(holding)}${holding.branchId}/${holding.noteId}/`
}

export function cacheName(holding: Holding): string {
  return noteKey(holding) + holding.epoch
}

/** Loads a cache into `doc` and keeps it current. Rejects where the browser allows no storage. */
export async function openCache(name: string, doc: Y.Doc): Promise<IndexeddbPersistence> {
  const cache = new IndexeddbPersistence(name, doc)
  // `whenSynced` never settles if the database cannot be opened. A read does.
  await cache.get('')
  return cache.whenSynced
}

/** Resolves once the updates given to a cache so far are stored, since a read waits for the writes before it. */
export async function cacheWritten({ db }: IndexeddbPersistence): Promise<void> {
  if (db) await idb.count(db.transaction(updatesStore).objectStore(updatesStore))
}

/** Deleting the database instead would close it under any other tab that has this note open. */
export async function emptyCache(cache: IndexeddbPersistence): Promise<void> {
  if (cache.db)
    await idb.rtop(cache.db.transaction(updatesStore, 'readwrite').objectStore(updatesStore).clear())
}

async function withCopies<Result>(use: (store: IDBObjectStore) => IDBRequest<Result>): Promise<Result> {
  const db = await idb.openDB('inkwarden/recovered', (created) =>
    created
      .createObjectStore(copiesStore, { keyPath: 'id', autoIncrement: true })
      .createIndex('note', 'note'),
  )
  try {
    const transaction = db.transaction(copiesStore, 'readwrite')
    const request = use(transaction.objectStore(copiesStore))
    await new Promise((resolve, reject) => {
      transaction.oncomplete = resolve
      transaction.onabort = () => reject(transaction.error)
    })
    return request.result
  } finally {
    db.close()
  }
}

export async function keepCopy(holding: Holding, copy: Omit<RecoveredCopy, 'id'>): Promise<void> {
  await withCopies((store) => store.add({ ...copy, note: noteKey(holding) }))
}

export function copiesOf(holding: Holding): Promise<RecoveredCopy[]> {
  return withCopies((store) => store.index('note').getAll(noteKey(holding)))
}

export function discardCopy({ id }: RecoveredCopy): Promise<void> {
  return withCopies((store) => store.delete(id))
}

/** Turns the note's caches from other epochs into recovered copies. Call it once the server has accepted this epoch. */
export async function retireOtherEpochs(holding: Holding): Promise<void> {
  for (const { name } of await indexedDB.databases()) {
    if (!name?.startsWith(noteKey(holding)) || name === cacheName(holding)) continue
    await retire(
      name,
      holding,
      'This project was restored or rewound since this browser last had the note open.',
    )
  }
}

async function retire(name: string, holding: Holding, reason: string): Promise<void> {
  const doc = new Y.Doc()
  const cache = await openCache(name, doc)
  if (doc.store.clients.size > 0) await keepCopy(holding, { reason, state: Y.encodeStateAsUpdate(doc) })
  await cache.clearData()
}

/** A copy from a branch, where no editor will open its note again. */
export interface StrandedCopy extends RecoveredCopy {
  noteId: string
}

type Place = Pick<Holding, 'branchId' | 'noteId'>
let sweeping: Promise<unknown> = Promise.resolve()

/**
 * Erases the caches of notes that are gone with their branch or from it, and keeps as copies those with unsaved typing.
 * `whatIsGone` is asked only if this browser holds anything from a branch.
 */
export function strandedCopies(
  personId: string,
  projectId: string,
  whatIsGone: () => Promise<(place: Place) => boolean>,
): Promise<StrandedCopy[]> {
  const prefix = `inkwarden/${personId}/${projectId}/`
  const holdingOf = (name: string): Holding => {
    const [branchId = '', noteId = '', epoch = ''] = name.slice(prefix.length).split('/')
    return { personId, projectId, branchId, noteId, epoch }
  }
  const ofBranch = (name: string): boolean =>
    name.startsWith(prefix) && holdingOf(name).branchId !== mainBranch
  const copies = async (): Promise<(StrandedCopy & Place)[]> => {
    const range = IDBKeyRange.bound(prefix, `${prefix}\uffff`)
    const all: (RecoveredCopy & { note: string })[] = await withCopies((store) =>
      store.index('note').getAll(range),
    )
    return all.filter(({ note }) => ofBranch(note)).map((copy) => ({ ...copy, ...holdingOf(copy.note) }))
  }

  async function sweep(): Promise<StrandedCopy[]> {
    const caches = (await indexedDB.databases())
      .map(({ name = '' }) => name)
      .filter(ofBranch)
      .map(holdingOf)
    if (caches.length === 0 && (await copies()).length === 0) return []
    const isGone = await whatIsGone()
    const gone = caches.filter(isGone)
    for (const holding of gone) {
      if (typedIn.has(holding))
        await retire(cacheName(holding), holding, 'Its branch no longer has this note.')
      else await idb.deleteDB(cacheName(holding))
    }
    gone.forEach(typedIn.delete)
    return (await copies()).filter(isGone)
  }

  const swept = sweeping.then(sweep)
  sweeping = swept.catch(() => {})
  return swept
}

/** Erases a person's caches, apart from those of some projects and those that may hold typing which the server lacks. */
export async function forgetSavedNotes(personId: string, keptProjects: string[] = []): Promise<void> {
  for (const { name = '' } of await indexedDB.databases()) {
    if (!name.startsWith(`inkwarden/${personId}/`)) continue
    if (keptProjects.some((projectId) => name.startsWith(projectKey({ personId, projectId })))) continue
    const key = name.slice(0, name.lastIndexOf('/') + 1)
    if (!withFlags((flags) => flags.getItem(key))) await idb.deleteDB(name)
  }
}

/**
 * Erases the caches of notes that main no longer has, unless they may hold typing which the server lacks. Another tab
 * may just have made such a note, so `has` is asked again after `refresh`.
 */
export async function forgetDeletedNotes(
  personId: string,
  projectId: string,
  has: (noteId: string) => boolean,
  refresh: () => Promise<void>,
): Promise<void> {
  const prefix = `${projectKey({ personId, projectId })}${mainBranch}/`
  const gone = (await indexedDB.databases()).flatMap(({ name = '' }): Holding[] => {
    const [noteId = '', epoch = ''] = name.slice(prefix.length).split('/')
    return name.startsWith(prefix) && !has(noteId)
      ? [{ personId, projectId, branchId: mainBranch, noteId, epoch }]
      : []
  })
  if (gone.length > 0) await refresh()
  for (const holding of gone)
    if (!has(holding.noteId) && !typedIn.has(holding)) await idb.deleteDB(cacheName(holding))
}

/** Erases all of a project's text, unsaved typing and recovered copies included. */
export async function forgetProject(personId: string, projectId: string): Promise<void> {
  const prefix = projectKey({ personId, projectId })
  for (const { name = '' } of await indexedDB.databases())
    if (name.startsWith(prefix)) await idb.deleteDB(name)
  withFlags((flags) => {
    for (const key of Object.keys(flags)) if (key.startsWith(prefix)) flags.removeItem(key)
  })
  const inProject = IDBKeyRange.bound(prefix, `${prefix}\uffff`)
  for (const copy of await withCopies((store) => store.index('note').getAll(inProject)))
    await discardCopy(copy)
}

/** Notes that may hold unsaved typing, which can then be sent after a reload without each being opened. */
export const typedIn = {
  has: (holding: Holding): boolean => Boolean(withFlags((flags) => flags.getItem(noteKey(holding)))),
  add: (holding: Holding): void => withFlags((flags) => flags.setItem(noteKey(holding), 'typed')),
  delete: (holding: Holding): void => withFlags((flags) => flags.removeItem(noteKey(holding))),
}

function withFlags<Result>(use: (flags: Storage) => Result): Result | undefined {
  try {
    return use(localStorage)
  } catch {
    // Storage is blocked or full. The typing is still sent when its note is next opened.
    return undefined
  }
}
