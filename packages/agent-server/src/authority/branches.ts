import {
  isBranching,
  mainBranch,
  type BranchReview,
  type BranchSummary,
  type Card,
  type Checkpoint,
  type MergePlan,
  type Routes,
  type Side,
  type StoryRecord,
} from '@inkwarden/protocol'
import { branchingRefusal, gate } from '@inkwarden/protocol/rules'
import { InkwardenError } from '@inkwarden/protocol/run'
import { accessOf, type ProjectAccess } from '../accounts/access.js'
import { sweepAssets } from '../ledger/assets.js'
import { close, fork } from '../ledger/branches.js'
import { presentCard, storeCard } from '../ledger/cards.js'
import { checkpointsOf, handEditsSince, rewind, saveCheckpoint } from '../ledger/checkpoints.js'
import { divergenceOf, type Divergence } from '../ledger/divergence.js'
import type { Draft } from '../ledger/draft.js'
import { isRecordEffect, type Effect } from '../ledger/effects.js'
import { newEntryId, storeEntries } from '../ledger/entries.js'
import { saveJob } from '../ledger/jobs.js'
import type { Address, Ledger } from '../ledger/ledger.js'
import { merge } from '../ledger/merge.js'
import type { View } from '../ledger/views.js'
import { notFound } from '../story/parse.js'
import { changesOn } from './branch-changes.js'
import { digest } from './digest.js'
import { newFindings } from './findings.js'
import { commitFor, enforce, mayEdit } from './permission.js'
import { isLive } from './run-record.js'
import { recordTarget } from './targets.js'

type Rewound = Routes['POST /api/projects/:project/branches/:branch/rewind']['reply']

export interface MergeAnswers {
  choices?: Record<string, Side>
  reviewed?: string
}

/** Forks main, and reviews, rewinds, merges or discards the fork. Any editor may, with AI on or off. */
export class Branches {
  readonly #ledger: Ledger

  constructor(ledger: Ledger) {
    this.#ledger = ledger
  }

  async list(userId: string, projectId: string): Promise<BranchSummary[]> {
    const { sql } = this.#ledger.database
    mayEdit(await accessOf(sql, userId, projectId))
    return sql
      .selectFrom('branches')
      .select(['id', 'name'])
      .where((row) => row.and({ projectId, state: 'open' }))
      .where('id', '!=', mainBranch)
      .orderBy('forkRevision')
      .execute()
  }

  /** The branch's name is `prefix` and then its id. */
  fork(userId: string, projectId: string, prefix: string): Promise<BranchSummary> {
    return this.#ledger.commit({ projectId, branchId: mainBranch }, async (main) => {
      mayEdit(await accessOf(main.sql, userId, projectId))
      const { id, name } = await fork(main, prefix)
      await this.#announce(main)
      return { id, name }
    })
  }

  checkpoint(userId: string, address: Address, name: string): Promise<Checkpoint> {
    return this.#onBranch(userId, address, (draft) => saveCheckpoint(draft, name))
  }

  /** Drops hand edits only once `confirmed` shows that the person has seen the last of them. */
  rewind(userId: string, address: Address, checkpointId: string, confirmed?: string): Promise<Rewound> {
    return this.#onBranch(userId, address, async (draft) => {
      await refuseWhileRunning(draft, address)
      const checkpoint = await draft.sql
        .selectFrom('checkpoints')
        .selectAll()
        .where((row) => row.and({ ...address, id: checkpointId }))
        .executeTakeFirstOrThrow(() => notFound('checkpoint'))
      const { edits, through } = await handEditsSince(draft.sql, draft.base, checkpoint)
      const state = digest([checkpointId, through])
      if (edits.length > 0 && confirmed !== state) return { rewound: false, handEdits: edits, state }
      await rewind(draft, checkpoint)
      await this.#announce(draft)
      return { rewound: true }
    })
  }

  discard(userId: string, address: Address): Promise<void> {
    return this.#onMain(userId, address, async (main, side) => {
      await this.#close(main, side, 'discarded')
      await sweepAssets(main)
    })
  }

  review(userId: string, address: Address, { choices }: MergeAnswers = {}): Promise<BranchReview> {
    return this.#onMain(userId, address, async (main, side, access) => {
      const divergence = await divergenceOf(main.sql, side)
      const { effects, ...plan } = await tryMerge(main, side, divergence, newEntryId(), choices)
      const refusal = moduleRefusal(access, effects)
      if (refusal) plan.remarks.push(`${refusal.message} ${refusal.remedy}`)
      main.discard()
      return {
        state: stateOf(side, divergence),
        changes: changesOn(side.story, main.story, divergence),
        handEdits: (await handEditsSince(main.sql, side)).edits,
        checkpoints: await checkpointsOf(main.sql, side.branch),
        ...plan,
      }
    })
  }

  /** One card, which is undone like any other. Changes nothing while a conflict lacks a choice. */
  merge(
    userId: string,
    address: Address,
    { choices, reviewed }: MergeAnswers = {},
  ): Promise<MergePlan & { card?: Card }> {
    return this.#onMain(userId, address, async (main, side, access) => {
      await refuseWhileRunning(main, address)
      const divergence = await divergenceOf(main.sql, side)
      if (reviewed !== undefined && reviewed !== stateOf(side, divergence))
        throw new InkwardenError('stale', 'The branch has changed since you reviewed it.', {
          remedy: 'Review it again.',
        })
      const id = newEntryId()
      const { effects, ...plan } = await tryMerge(main, side, divergence, id, choices)
      if (plan.conflicts.some(({ choice }) => !choice)) {
        main.discard()
        return plan
      }
      const refusal = moduleRefusal(access, effects)
      if (refusal) throw refusal
      for (const effect of effects) {
        if (effect.kind === 'record' && effect.after && isLocked(effect.after) && !isLocked(effect.before))
          enforce(gate(access, 'note.lock', recordTarget(main.story, effect.after)))
      }
      const card = await storeCard(main, { userId, state: 'applied', operations: [] })
      await storeEntries(main, card.id, [{ id, action: 'branch.merge', summary: 'Merge a branch', effects }])
      await main.sql
        .updateTable('versions')
        .set({ branchId: mainBranch })
        .where((row) => row.and(address))
        .where('kind', 'in', ['named', 'before-retcon'])
        .execute()
      await this.#close(main, side, 'merged', card.id)
      return { ...plan, card: { ...presentCard(card), findings: plan.findings } }
    })
  }

  async #close(
    main: Draft,
    { branch }: View,
    state: 'merged' | 'discarded',
    mergeCard?: string,
  ): Promise<void> {
    const stopped = await main.sql
      .updateTable('runs')
      .set({ state: 'stopped' })
      .where((row) => row.and({ projectId: branch.projectId, branchId: branch.id, state: 'running' }))
      .returning('id')
      .execute()
    for (const { id } of stopped)
      await this.#ledger.database.bus.publish(main.sql, { type: 'stop', runId: id })
    const jobs = await main.sql
      .selectFrom('jobs')
      .selectAll()
      .where((row) => row.and({ projectId: branch.projectId, branchId: branch.id }))
      .execute()
    for (const job of jobs) {
      await main.sql
        .updateTable('jobSteps')
        .set({ state: 'stopped' })
        .where((row) => row.and({ jobId: job.id, state: 'running' }))
        .execute()
      await saveJob(this.#ledger.database.bus, main.sql, { ...job, state: 'done', problem: null })
    }
    await close(main, branch, state, mergeCard)
    await this.#announce(main)
  }

  /** Open editors learn of a new epoch, or of a closed branch, as they do of a change of role. */
  #announce({ sql, base }: Draft): Promise<void> {
    return this.#ledger.database.bus.publish(sql, { type: 'access', projectId: base.branch.projectId })
  }

  #onBranch<Result>(
    userId: string,
    address: Address,
    work: (draft: Draft) => Promise<Result>,
  ): Promise<Result> {
    return commitFor(this.#ledger, userId, address, async (draft) => {
      mayEdit(await accessOf(draft.sql, userId, address.projectId))
      if (address.branchId === mainBranch) throw notFound('branch')
      return work(draft)
    })
  }

  #onMain<Result>(
    userId: string,
    { projectId, branchId }: Address,
    work: (main: Draft, side: View, access: ProjectAccess) => Promise<Result>,
  ): Promise<Result> {
    return this.#ledger.commit({ projectId, branchId: mainBranch }, async (main) => {
      const access = mayEdit(await accessOf(main.sql, userId, projectId))
      if (branchId === mainBranch) throw notFound('branch')
      return work(
        main,
        await this.#ledger.views.at(main.sql, projectId, branchId, main.base.revision),
        access,
      )
    })
  }
}

const isLocked = (record: StoryRecord | null): boolean => record?.type === 'note' && record.locked

function stateOf({ story, heads }: View, { touched }: Divergence): string {
  return digest([...touched].sort().map((id) => [id, story.records.get(id), heads.get(id)?.revision]))
}

/** A merge is whole or nothing, so one that holds part of a branching story waits for that module. */
function moduleRefusal(access: ProjectAccess, effects: readonly Effect[]): InkwardenError | undefined {
  const refusal = branchingRefusal(access)
  const records = effects.filter(isRecordEffect).flatMap(({ before, after }) => after ?? before ?? [])
  if (!refusal || !records.some(isBranching)) return undefined
  return new InkwardenError(refusal.code, refusal.reason, {
    remedy: 'This branch changes one, so have them turned on before you merge.',
  })
}

async function tryMerge(
  main: Draft,
  side: View,
  divergence: Divergence,
  op: string,
  choices: Record<string, Side> = {},
): Promise<MergePlan & { effects: Effect[] }> {
  const lockOn = (record: StoryRecord): string | undefined => {
    const note = [main.base.story, side.story]
      .map((known) => main.base.story.storedNote(recordTarget(known, record).id))
      .find(Boolean)
    return note?.locked ? note.title : undefined
  }
  const merged = await merge(main, side, divergence, { op, choices, lockOn })
  return { ...merged, findings: await newFindings(main) }
}

async function refuseWhileRunning({ sql }: Draft, address: Address): Promise<void> {
  const runs = await sql
    .selectFrom('runs')
    .select(['state', 'place', 'activeAt'])
    .where((row) => row.and({ ...address, state: 'running' }))
    .execute()
  const job = await sql
    .selectFrom('jobs')
    .select('id')
    .where((row) => row.and(address))
    .where('state', 'in', ['running', 'pausing'])
    .executeTakeFirst()
  if (job || runs.some(isLive))
    throw new InkwardenError('run_active', 'The agent is still working on this branch.')
}
