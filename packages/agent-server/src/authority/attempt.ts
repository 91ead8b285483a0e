import { createHash } from 'node:crypto'
import { mainBranch, type Command } from '@inkwarden/protocol'
import { gate, type Actor } from '@inkwarden/protocol/rules'
import { InkwardenError } from '@inkwarden/protocol/run'
import type { ProjectAccess } from '../accounts/access.js'
import type { Operation } from '../ledger/cards.js'
import type { Draft } from '../ledger/draft.js'
import { newEntryId, type Entry } from '../ledger/entries.js'
import { countDocWords } from '../text/index.js'
import type { Handler } from './handler.js'
import { noteCommands } from './note-commands.js'
import { enforce } from './permission.js'
import type { RunRecord } from './run-record.js'
import { textCommands } from './text-commands.js'

const handlers = { ...noteCommands, ...textCommands }
const handlerOf = (command: Command): Handler<Command> => handlers[command.type]

const digest = (value: unknown): string =>
  createHash('sha256')
    .update(JSON.stringify(value ?? null))
    .digest('base64url')
    .slice(0, 22)

export const agentName = (access: ProjectAccess): string => `AI, for ${access.personName}`

/** The same for the same request made again, although a new note gets a new id each time. */
export function signatureOf(command: Command): string {
  return digest(command.type === 'note.create' ? { ...command, note: undefined } : command)
}

export async function fingerprintOf(draft: Draft, command: Command): Promise<string> {
  return digest(await handlerOf(command).basis?.(draft, command))
}

/** A card being tried out on a draft, one command at a time. The caller keeps the draft or discards it. */
export class Attempt {
  readonly draft: Draft
  readonly access: ProjectAccess
  readonly run: RunRecord | undefined
  readonly operations: Operation[] = []
  readonly entries: Entry[] = []
  /** The notes that the run will have changed. */
  readonly notes: string[]

  constructor(draft: Draft, access: ProjectAccess, run?: RunRecord) {
    this.draft = draft
    this.access = access
    this.run = run
    this.notes = [...(run?.progress.notes ?? [])]
  }

  /** Whether a person must answer before any of it commits. */
  get asks(): boolean {
    return this.operations.some(({ line, idle }) => line.reason !== undefined && !idle)
  }

  /** Puts a command through the gate and drafts it. `approved` is the operation as a person saw and allowed it. */
  async add(command: Command, call: number, approved?: Operation): Promise<void> {
    const { draft, access, run } = this
    const handler = handlerOf(command)
    const target = { ...handler.target(draft.story, command), onBranch: draft.base.branch.id !== mainBranch }
    const actor: Actor = {
      ...access,
      run: run && { mode: run.mode, notes: this.notes, manyNotesAllowed: run.progress.manyNotesAllowed },
    }
    const verdict = gate(actor, command.type, target)
    enforce(verdict)
    if (run && !approved) this.#checkAgainstRun(run, command, target.title)

    const suggested = approved?.line.suggested ?? verdict.verdict === 'suggest'
    const stamp = {
      op: newEntryId(),
      ai: run !== undefined,
      suggestBy: suggested ? agentName(access) : undefined,
    }
    const { preview, done } = await handler.execute({ draft, stamp, storage: access }, command)
    const effects = done.flatMap((each) => each.effects)
    for (const [index, each] of done.filter((each) => each.effects.length > 0).entries()) {
      this.entries.push({
        ...each,
        id: index === 0 ? stamp.op : newEntryId(),
        action: command.type,
        summary: preview.summary,
      })
    }
    if (effects.length > 0 && !this.notes.includes(target.id)) this.notes.push(target.id)

    const ask = verdict.verdict === 'ask' ? verdict : undefined
    this.operations.push({
      command,
      call,
      line: {
        ...preview,
        command: command.type,
        noteId: target.id,
        suggested,
        reason: ask?.reason,
        needs: [],
        declined: false,
      },
      fingerprint: '',
      liftsLimit: ask?.rule === 'many-notes',
      idle: effects.length === 0,
      words: effects.some(({ kind }) => kind === 'text')
        ? countDocWords(await draft.text(target.id))
        : undefined,
    })
  }

  /** Records what each operation was built from and which earlier ones it needs, so that the card can wait. */
  async seal(): Promise<void> {
    for (const [index, operation] of this.operations.entries()) {
      const { command } = operation
      const basis = await handlerOf(command).basis?.(this.draft, command)
      operation.fingerprint = digest(basis)
      const quotesNewText = command.type === 'text.edit' && (basis as string[]).includes('')
      const uses = [command.note, ...('parent' in command ? [command.parent, command.before] : [])]
      operation.line.needs = this.operations.slice(0, index).flatMap(({ command: earlier }, at) => {
        const makesIt = earlier.type === 'note.create' && uses.includes(earlier.note)
        const placesIt =
          earlier.type === 'note.move' && 'parent' in command && earlier.note === command.before
        const writesIt = quotesNewText && earlier.type.startsWith('text.') && earlier.note === command.note
        return makesIt || placesIt || writesIt ? [at] : []
      })
    }
  }

  #checkAgainstRun({ progress }: RunRecord, command: Command, title: string): void {
    if (progress.declined.includes(signatureOf(command))) {
      throw new InkwardenError(
        'declined',
        'The writer has already said no to this change. Do not try it again.',
      )
    }
    if (command.type !== 'text.write' || command.where !== 'replace') return
    const head = this.draft.base.heads.get(command.note)
    const read = progress.reads[command.note]
    if (head && head.words > 0 && (read?.revision !== head.revision || read.through < read.length)) {
      const message = `Read every page of “${title}” as it now stands before replacing all of it, or use edit_text for a part.`
      throw new InkwardenError('unread', message)
    }
  }
}
