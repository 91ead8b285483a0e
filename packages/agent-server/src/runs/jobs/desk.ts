import { limits, mainBranch, type DeskMessage } from '@inkwarden/protocol'
import { fork } from '../../ledger/branches.js'
import { checkpointsOf, saveCheckpoint } from '../../ledger/checkpoints.js'
import type { Draft } from '../../ledger/draft.js'
import { addSteps, changeSteps, type StoredJob, type StoredStep } from '../../ledger/jobs.js'
import { nameKey } from '../../story/naming.js'
import type { Marker } from '../../tools/marker.js'
import { outline } from '../../tools/outline.js'
import type { ReadTool } from '../../tools/tool.js'
import { brief, type Enclosure } from '../briefing.js'
import { chatTitle } from '../chats.js'
import { filledIn, type Course, type Finishing, type Preparing, type Standing } from './course.js'
import { planForm, Planned, Sorted, sortForm } from './desk-forms.js'
import { earlierTries, enclosed, fitted, shortened, summariesOf } from './ledger-notes.js'

/*
 * A message stays pending until an answer or a plan has taken it in. With no phase to come it is sorted first; while
 * phases are to come it is steering, and the next plan hears it. A plan follows every phase that has a successor.
 */

/** Shares of the model's context. */
const share = { thread: 0.15, outline: 0.2 }
const turnsRemembered = 24

type Said = Omit<DeskMessage, 'message'>

const isWaiting = ({ kind, state }: StoredStep): boolean => kind === 'message' && state === 'pending'
const isToCome = ({ kind, state }: StoredStep): boolean => kind === 'work' && state === 'pending'
const saidIn = (step: StoredStep | undefined): Said => (step?.data as Said | undefined) ?? { mentions: [] }

/** The messages that a step had before it when it began. */
const heardBy = ({ steps, step }: Finishing): string[] =>
  steps.filter((each) => isWaiting(each) && (each.turn ?? 0) < (step.turn ?? 0)).map(({ id }) => id)

/** The steps since the writer last spoke. Each thing they say brings a fresh budget. */
function sinceLastMessage({ steps }: Standing): StoredStep[] {
  return steps.slice(steps.findLastIndex(({ kind }) => kind === 'message') + 1)
}

export function budgetOf(standing: Standing): { used: number; of: number } {
  const ids = new Set(sinceLastMessage(standing).map(({ id }) => id))
  const used = standing.runs.reduce((sum, { stepId, steps }) => sum + (ids.has(stepId ?? '') ? steps : 0), 0)
  return { used, of: limits.deskCalls }
}

function phasesLeft(standing: Standing): number {
  const { used, of } = budgetOf(standing)
  const begun = sinceLastMessage(standing).filter(({ kind, turn }) => kind === 'work' && turn !== null).length
  return used >= of ? 0 : limits.deskPhases - begun
}

/** Gives a session its branch, unless it has one. The draft is on the session's branch, so on main if it has none. */
export async function openBranch(draft: Draft, job: StoredJob): Promise<void> {
  if (job.branchId === mainBranch) job.branchId = (await fork(draft, 'agent/run-')).id
}

async function thread(
  { steps, step, cards, contextTokens }: Preparing,
  marker: Marker,
  without: readonly StoredStep[] = [],
): Promise<Enclosure[]> {
  const made = await cards()
  const lines = steps.flatMap((each) => {
    if (each === step || without.includes(each)) return []
    if (each.kind === 'message') return `The writer: ${each.instruction}`
    if (each.kind === 'answer' && each.answer) return `You: ${each.answer}`
    if (each.kind !== 'work' || each.checkpointId === null) return []
    const did = summariesOf(made.get(each.id)).join('; ') || 'It changed nothing'
    return `Phase “${each.title}” ${each.state === 'done' ? 'is done' : 'was stopped part of the way'}: ${did}.`
  })
  if (lines.length === 0) return []
  const [first = '', ...later] = lines
  return [
    await enclosed(
      marker,
      'So far',
      fitted([first, ...later.slice(-turnsRemembered)], contextTokens * share.thread),
    ),
  ]
}

async function planContext(preparing: Preparing, marker: Marker, said: Said): Promise<Enclosure[]> {
  const { reading, contextTokens, steps } = preparing
  const { enclosures } = await brief(reading, marker, { ...said, message: '', mode: 'ask' }, contextTokens)
  const binder = await (outline as ReadTool).read({}, { reading, pageTokens: contextTokens * share.outline })
  const toCome = steps.filter(isToCome).map(({ title, instruction }) => `${title}: ${instruction}`)
  return [
    ...enclosures,
    {
      kind: 'notes',
      label: 'Outline',
      text: `Outline:\n${(await marker.mark(binder.text, binder)).replace(/\[Page .*\]$/, '[The rest is left out.]')}`,
    },
    ...(await thread(preparing, marker)),
    ...(toCome.length > 0
      ? [await enclosed(marker, 'Planned, and not done yet', fitted(toCome, contextTokens * share.thread))]
      : []),
  ]
}

/** A reply that is no plan leaves the old plan standing, or else makes one phase of what the writer asked. */
async function adoptPlan(finishing: Finishing): Promise<void> {
  const { draft, job, steps, answer } = finishing
  const heard = steps.filter(({ id }) => heardBy(finishing).includes(id))
  const toCome = steps.filter(isToCome)
  // A weak model plans again what is done. Only the writer's word can make a finished phase's title new work.
  const isDone = ({ kind, state, checkpointId }: StoredStep): boolean =>
    kind === 'work' && state === 'done' && checkpointId !== null
  const titles = new Set(
    sinceLastMessage(finishing)
      .filter(isDone)
      .map(({ title }) => nameKey(title)),
  )
  const orders = new Set(steps.filter(isDone).map(({ instruction }) => nameKey(instruction)))
  const planned = filledIn(Planned, answer)?.phases.filter(
    ({ title, instruction }) =>
      instruction.trim() && !titles.has(nameKey(title)) && !orders.has(nameKey(instruction)),
  )
  const asked = heard.map(({ instruction }) => ({ title: instruction, instruction }))
  const phases = planned?.length || (planned && toCome.length > 0) ? planned : [...asked, ...toCome]
  await draft.sql
    .deleteFrom('jobSteps')
    .where((row) => row.and({ jobId: job.id, kind: 'work', state: 'pending' }))
    .where('turn', 'is', null)
    .execute()
  await addSteps(
    draft.sql,
    job.id,
    phases.slice(0, limits.deskPhases).map(({ title, instruction }) => ({
      kind: 'work',
      title: chatTitle(title.trim() || instruction),
      instruction: instruction.slice(0, limits.message),
    })),
  )
  await changeSteps(draft.sql, heardBy(finishing), { state: 'done' })
  if ((await checkpointsOf(draft.sql, draft.base.branch)).length === 0) await saveCheckpoint(draft, 'Start')
}

async function markPhase({ draft, step }: Finishing): Promise<void> {
  await changeSteps(draft.sql, [step.id], { checkpointId: (await saveCheckpoint(draft, step.title)).id })
}

export const desk: Course = {
  next(standing) {
    const { steps } = standing
    const begun = steps.filter(({ kind, turn }) => kind !== 'message' && turn !== null)
    const last = begun.at(-1)
    if (last?.state === 'pending' || last?.state === 'failed') return last
    const waiting = steps.filter(isWaiting)
    const [phase] = steps.filter(isToCome)
    const plan = { kind: 'plan', title: phase ? 'Replanning' : 'Planning' } as const
    if (waiting.length > 0) {
      const sorted = last?.kind === 'sort' && last.state === 'done' ? last : undefined
      const steers = phase !== undefined || (last?.kind === 'work' && last.state === 'stopped')
      if (steers || waiting.some((each) => saidIn(each).task)) return plan
      if (!sorted) return { kind: 'sort', title: 'Reading your message' }
      return filledIn(Sorted, sorted.answer ?? '')?.kind === 'task'
        ? plan
        : { kind: 'answer', title: 'Answering' }
    }
    if (last?.kind === 'work' && last.state === 'stopped') return plan
    if (!phase || phasesLeft(standing) <= 0) return undefined
    return last?.kind === 'plan' && last.state === 'done' ? phase : plan
  },

  prepare(preparing) {
    const { steps, step, reading, contextTokens } = preparing
    const waiting = steps.filter(isWaiting)
    const words = waiting.map(({ instruction }) => instruction).join('\n\n')
    const { mentions, openNote } = saidIn(steps.findLast(({ kind }) => kind === 'message'))
    const said = {
      mentions: mentions.filter((id) => reading.story.has(id)),
      openNote: reading.story.findNote(openNote)?.id,
    }
    if (step.kind === 'sort')
      return { mode: 'ask', form: sortForm, message: shortened(words, contextTokens * share.thread) }
    if (step.kind === 'answer')
      return { mode: 'ask', ...said, message: words, context: (marker) => thread(preparing, marker, waiting) }
    if (step.kind === 'plan') {
      const message = `Plan what is left to do, in at most ${Math.max(1, phasesLeft(preparing))} phases.`
      return {
        mode: 'ask',
        form: planForm,
        message,
        context: (marker) => planContext(preparing, marker, said),
      }
    }
    const { used, of } = budgetOf(preparing)
    return {
      mode: 'auto',
      ...said,
      message: step.instruction ?? '',
      maxSteps: Math.max(1, of - used),
      context: async (marker) => [
        ...(await thread(preparing, marker, waiting)),
        ...(await earlierTries(preparing, marker)),
      ],
    }
  },

  async finish(finishing) {
    const { draft, job, step, answer } = finishing
    if (step.kind === 'sort' && filledIn(Sorted, answer)?.kind === 'task') await openBranch(draft, job)
    if (step.kind === 'answer') await changeSteps(draft.sql, heardBy(finishing), { state: 'done' })
    if (step.kind === 'plan') await adoptPlan(finishing)
    if (step.kind === 'work') await markPhase(finishing)
  },

  async abandon(finishing) {
    if (finishing.step.kind === 'work') await markPhase(finishing)
    else await changeSteps(finishing.draft.sql, heardBy(finishing), { state: 'stopped' })
  },

  /** Takes up the messages that Stop cut off, unless the writer has said something else since. */
  async resume({ sql }, { steps }) {
    const messages = steps.filter(({ kind }) => kind === 'message')
    const cutOff = messages.slice(messages.findLastIndex(({ state }) => state !== 'stopped') + 1)
    await changeSteps(
      sql,
      cutOff.map(({ id }) => id),
      { state: 'pending' },
    )
  },
}
