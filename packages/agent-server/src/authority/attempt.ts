import { limits, mainBranch, type Command, type Story } from '@inkwarden/protocol'
import { canEdit, gate, type Target, type Verdict } from '@inkwarden/protocol/rules'
import { InkwardenError } from '@inkwarden/protocol/run'
import type { ProjectAccess } from '../accounts/access.js'
import type { Operation } from '../ledger/cards.js'
import type { Draft } from '../ledger/draft.js'
import { newEntryId, type Entry } from '../ledger/entries.js'
import { blocksAdded, countWords, plainText, readBlocks, suggests } from '../text/index.js'
import { digest, madeSignatures, signatureOf } from './digest.js'
import { operationId } from './exposure.js'
import type { Handler } from './handler.js'
import { jobCommand } from './job-command.js'
import { needs } from './needs.js'
import { noteCommands } from './note-commands.js'
import { enforce } from './permission.js'
import type { RunRecord } from './run-record.js'
import { passageCommands } from './passage-commands.js'
import { recordCommands } from './record-commands.js'
import { sceneCommands } from './scene-commands.js'
import { textCommands } from './text-commands.js'
import { trashCommands } from './trash-commands.js'

const handlers = {
  ...noteCommands,
  ...trashCommands,
  ...recordCommands,
  ...sceneCommands,
  ...textCommands,
  ...passageCommands,
  ...jobCommand,
}
const handlerOf = (command: Command): Handler<Command> => handlers[command.type]

export const agentName = (access: ProjectAccess): string => `AI, for ${access.personName}`

export async function fingerprintOf(draft: Draft, command: Command): Promise<string> {
  return digest(await handlerOf(command).basis?.(draft, command, draft.story))
}

/** A card being tried out on a draft, one command at a time. The caller keeps the draft or discards it. */
export class Attempt {
  readonly draft: Draft
  readonly userId: string
  readonly access: ProjectAccess
  readonly run: RunRecord | undefined
  readonly operations: Operation[] = []
  readonly entries: Entry[] = []
  /** The notes that the run will have changed. */
  readonly notes: string[]
  /** The story that each operation met. */
  readonly #stories = new Map<Operation, Story>()

  constructor(draft: Draft, userId: string, access: ProjectAccess, run?: RunRecord) {
    this.draft = draft
    this.userId = userId
    this.access = access
    this.run = run
    this.notes = [...(run?.progress.notes ?? [])]
  }

  /** Whether a person must answer before any of it commits. */
  get asks(): boolean {
    return this.operations.some(({ line, idle }) => line.reason !== undefined && !idle)
  }

  /** Whether an earlier try at the run's step has done this already. */
  repeats(command: Command): boolean {
    const made = this.run?.progress.step?.made ?? []
    return (
      made.length > 0 &&
      made.includes(madeSignatures([...this.operations.map((each) => each.command), command]).at(-1) ?? '')
    )
  }

  /** Puts a command through the gate and drafts it. `approved` is the operation as a person saw and allowed it. */
  async add(command: Command, call: number, approved?: Operation): Promise<Operation> {
    const { draft, access, run } = this
    const { story } = draft
    const handler = handlerOf(command)
    const target = handler.target(story, command, this.userId)
    // A refusal comes before the other targets are looked for, which may read the whole project.
    this.#verdicts(command, [target])
    const targets = [target, ...((await handler.others?.(draft, command)) ?? [])]
    const verdicts = this.#verdicts(command, targets)
    if (run && !approved) await this.#checkAgainstRun(run, command, target.title)

    const asks = verdicts.filter((each) => each.verdict === 'ask')
    const suggested = approved?.line.suggested ?? verdicts.some((each) => each.verdict === 'suggest')
    const trusted = canEdit(access.role) && (!run?.progress.wary || approved !== undefined)
    const stamp = {
      op: operationId(trusted),
      ai: run !== undefined,
      suggestBy: suggested ? agentName(access) : undefined,
    }
    const author = { id: this.userId, name: run ? agentName(access) : access.personName }
    const { preview, done, blocks, outsideLedger } = await handler.execute(
      { draft, stamp, storage: access, author, trusted, run },
      command,
    )
    const effects = done.flatMap((each) => each.effects)
    for (const [index, each] of done.filter((each) => each.effects.length > 0).entries()) {
      this.entries.push({
        ...each,
        id: index === 0 ? stamp.op : newEntryId(),
        action: command.type,
        summary: preview.summary,
      })
    }
    if (effects.length > 0 && !command.type.startsWith('comment.')) {
      for (const { id, record } of targets) if (!record && !this.notes.includes(id)) this.notes.push(id)
    }

    if (command.type === 'note.create') run?.progress.step?.created.push(command.note)

    const operation: Operation = {
      command,
      call,
      line: {
        ...preview,
        command: command.type,
        noteId: target.record ? undefined : target.id,
        suggested: suggested || effects.some((effect) => effect.kind === 'text' && suggests(effect.change)),
        reason: [...new Set(asks.map(({ reason }) => reason))].join(' ') || undefined,
        needs: [],
        declined: false,
      },
      fingerprint: '',
      liftsLimit: asks.some(({ rule }) => rule === 'many-notes'),
      idle: effects.length === 0 && !outsideLedger,
      words: blocks && countWords(plainText(blocks)),
      blocks: effects.flatMap((effect) => (effect.kind === 'text' ? blocksAdded(effect.change) : [])),
    }
    this.operations.push(operation)
    this.#stories.set(operation, story)
    return operation
  }

  /** Records what each operation was built from and which earlier ones it needs, so that the card can wait. */
  async seal(): Promise<void> {
    const earlier: Operation[] = []
    for (const [operation, story] of this.#stories) {
      const { command } = operation
      const basis = await handlerOf(command).basis?.(this.draft, command, story)
      const quotesNewText =
        Array.isArray(basis) && basis.includes('') && /^(text|comment)\./.test(command.type)
      const built = { command, base: this.draft.base.story, story, quotesNewText }
      operation.fingerprint = digest(basis)
      operation.line.needs = earlier.flatMap((each, at) => (needs(built, each) ? at : []))
      earlier.push(operation)
    }
  }

  /** Throws the first refusal. Each target counts as changed for those after it. */
  #verdicts(command: Command, targets: readonly Target[]): Verdict[] {
    const { draft, access, run } = this
    const { earlier = [], elsewhere } = run?.progress ?? {}
    const notes = new Set([...earlier, ...(elsewhere?.notes ?? []), ...this.notes])
    const onBranch = draft.base.branch.id !== mainBranch
    return targets.map((target) => {
      const { manyNotesAllowed = false, wary, step } = run?.progress ?? {}
      const soFar = run && { mode: run.mode, notes: [...notes], manyNotesAllowed, wary: Boolean(wary), step }
      const verdict = gate({ ...access, run: soFar }, command.type, { ...target, onBranch })
      enforce(verdict)
      if (!target.record && notes.size < limits.notesBeforeAsking) notes.add(target.id)
      return verdict
    })
  }

  async #checkAgainstRun({ progress }: RunRecord, command: Command, title: string): Promise<void> {
    if (
      progress.declined.includes(
        signatureOf(command, [...this.operations.map((each) => each.command), command]),
      )
    ) {
      throw new InkwardenError(
        'declined',
        'The writer has already said no to this change. Do not try it again.',
      )
    }
    if (command.type !== 'text.write') return
    if (progress.step?.written.includes(command.note) && !progress.reads[command.note])
      throw new InkwardenError(
        'unread',
        `An earlier try at this step wrote in “${title}”. Read it first, and add only what is missing.`,
      )
    if (command.where !== 'replace') return
    const head = this.draft.base.heads.get(command.note)
    const read = progress.reads[command.note]
    if (!head || (read?.revision === head.revision && read.through >= read.length)) return
    const { doc } = await this.draft.committed(command.note)
    if (head.words > 0 || plainText(readBlocks(doc, 'proposed')).trim() !== '') {
      const message = `Read every page of “${title}” as it now stands before replacing all of it, or use edit_text for a part.`
      throw new InkwardenError('unread', message)
    }
  }
}
