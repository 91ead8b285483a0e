import { gate, type Verdict } from '@inkwarden/protocol/rules'
import { InkwardenError } from '@inkwarden/protocol/run'
import type { Log } from '../log.js'
import type * as Y from 'yjs'
import type { ProjectAccess } from '../accounts/access.js'
import type { Draft } from '../ledger/draft.js'
import type { Address, Ledger } from '../ledger/ledger.js'
import type { View } from '../ledger/views.js'
import { checkShape } from '../text/index.js'
import type { LiveText } from '../text/store.js'
import { applyTyping } from '../text/typed.js'
import { Keystrokes, type Burst } from './keystrokes.js'
import { noteTarget } from './targets.js'
import { enforce } from './permission.js'
import type { Projects } from './projects.js'
import { keepAutomaticVersion } from './versions.js'

export interface TextAddress extends Address {
  noteId: string
  epoch: string
}

/** One editor's hold on one note. */
export interface TextSession {
  /** Committed text only. It is shared, must not be changed, and emits `update` for commits from any process. */
  doc: Y.Doc
  /** Whether the person may type now. Throws if they may no longer read the note. */
  check(): Promise<Verdict>
  /** Resolves once the update is durable and in `doc`. After one refusal, every later update is refused too. */
  submit(update: Uint8Array): Promise<void>
  close(): void
}

function verdictOn(access: ProjectAccess, view: View, { noteId, epoch }: TextAddress): Verdict {
  if (view.branch.epoch !== epoch)
    throw new InkwardenError('stale', 'This text was cached before the project was restored or rewound.', {
      remedy: 'Reload the page.',
    })
  const note = view.story.findNote(noteId)
  if (!note) throw new InkwardenError('not_found', 'This note is in the trash or no longer exists.')
  return gate(access, 'text.type', noteTarget(note))
}

/** Takes typing through the gate and into the ledger, and keeps open notes current with other processes. */
export class Typing {
  readonly #ledger: Ledger
  readonly #projects: Projects
  readonly #keystrokes: Keystrokes
  /** By project. */
  readonly #open = new Map<string, Map<LiveText, { address: TextAddress; sessions: number }>>()
  readonly #unsubscribe: () => void

  constructor(ledger: Ledger, projects: Projects, log: Log) {
    this.#ledger = ledger
    this.#projects = projects
    this.#keystrokes = new Keystrokes(ledger)
    this.#unsubscribe = ledger.database.bus.subscribe((message) => {
      if (message.type !== 'commit' && message.type !== 'gap') return
      this.#refresh(message.type === 'commit' ? message : undefined).catch((err: unknown) =>
        log.warn({ err }, 'could not refresh open notes'),
      )
    })
  }

  async open(userId: string, address: TextAddress): Promise<TextSession> {
    const read = async (): Promise<{ view: View; verdict: Verdict }> => {
      const { access, view } = await this.#projects.read(userId, address.projectId, address.branchId)
      return { view, verdict: verdictOn(access, view, address) }
    }
    const { text, release } = this.#ledger.texts.hold((await read()).view.branch, address.noteId)
    const texts = this.#open.get(address.projectId) ?? new Map()
    const open = texts.get(text) ?? { address, sessions: 0 }
    this.#open.set(address.projectId, texts.set(text, open))
    open.sessions++
    let closed = false
    const close = (): void => {
      if (closed) return
      closed = true
      release()
      if (--open.sessions === 0) texts.delete(text)
      if (texts.size === 0) this.#open.delete(address.projectId)
    }
    await text.catchUp(this.#ledger.database.sql).catch((error: unknown) => {
      close()
      throw error
    })
    return {
      doc: text.doc,
      check: async () => (await read()).verdict,
      submit: this.#submitter(userId, address),
      close,
    }
  }

  close(): void {
    this.#unsubscribe()
  }

  /** Updates that arrive while a commit is under way share the next one. */
  #submitter(userId: string, address: TextAddress): TextSession['submit'] {
    let waiting: Uint8Array[] = []
    let last = Promise.resolve()
    const commit = (): Promise<void> => {
      let taken: Uint8Array[] | undefined
      const typeInto: Burst['type'] = async (draft, accessOf) =>
        type(draft, accessOf(userId, address.projectId), address, (taken ??= waiting.splice(0)))
      return this.#keystrokes.commit({ userId, address, type: typeInto })
    }
    return (update) => {
      if (waiting.push(update) > 1) return last
      last = last.then(commit, (refusal: unknown) => {
        waiting = []
        throw refusal
      })
      return last
    }
  }

  async #refresh(commit: (Address & { revision: number }) | undefined): Promise<void> {
    const { database, views } = this.#ledger
    const concerned = commit
      ? [...(this.#open.get(commit.projectId) ?? [])].filter(
          ([, { address }]) => address.branchId === commit.branchId,
        )
      : [...this.#open.values()].flatMap((texts) => [...texts])
    if (concerned.length === 0) return
    // The message can overtake this process's own commit, which is about to bring its texts up to date.
    if (commit) await this.#ledger.settled(commit.projectId)
    const view = commit && (await views.at(database.sql, commit.projectId, commit.branchId, commit.revision))
    for (const [text, { address }] of concerned) {
      if (view && view.branch.epoch !== address.epoch) continue
      if (!view || text.revision < (view.heads.get(address.noteId)?.revision ?? 0))
        await text.catchUp(database.sql)
    }
  }
}

async function type(
  draft: Draft,
  access: ProjectAccess,
  address: TextAddress,
  updates: Uint8Array[],
): Promise<void> {
  const verdict = verdictOn(access, draft.base, address)
  const doc = await draft.text(address.noteId)
  const changed = applyTyping(doc, updates)
  const incomplete = doc.store.pendingStructs ?? doc.store.pendingDs
  if (!incomplete && !changed) return
  enforce(verdict)
  if (incomplete) throw new InkwardenError('bad_request', 'This typing builds on text that was never saved.')
  checkShape(doc)
  draft.checkGrowth(address.noteId)
  await keepAutomaticVersion(draft, access, address.noteId)
}
