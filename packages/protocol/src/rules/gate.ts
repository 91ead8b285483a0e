import type { Command } from '../commands.js'
import { limits } from '../limits.js'
import type { ErrorCode } from '../run/errors.js'
import { canEdit, canManage, type Access, type Mode } from './roles.js'

/** The commands, merging, and typing, which reaches the server as Yjs updates. */
export type Action = Command['type'] | 'branch.merge' | 'text.type'

export interface RunSoFar {
  mode: Mode
  /** The notes it has changed. A connection's earlier runs count too, in every project. */
  notes: readonly string[]
  /** The person has let it go past the five-note limit. */
  manyNotesAllowed: boolean
  /** It has been given untrusted text, so its Auto is gated as Suggest. */
  wary?: boolean
  /** It is a step of a job, whose list a person has approved. `created` holds the notes that the job has made. */
  step?: { created: readonly string[] }
}

export interface Actor extends Access {
  /** Present when the agent is acting for the person. */
  run?: RunSoFar
}

/** What an action would touch. */
export interface Target {
  id: string
  title: string
  locked: boolean
  /** The title of a locked note somewhere under it. */
  lockedInside?: string
  /** It is the story brief, or would become it. */
  brief?: boolean
  /** It is a record other than a note, so it does not count towards a run's notes. */
  record?: boolean
  /** Other records would go or change if it were removed. */
  hasDependants?: boolean
  /** It is a comment that someone else wrote. */
  othersWords?: boolean
  /** Prose would be replaced that cannot hold a suggestion, as a scene's beats cannot. */
  overwrites?: boolean
  /** It is on a branch, so main stays as it is until a person merges. */
  onBranch?: boolean
  /** It is part of a branching story, so that module must be on. */
  branching?: boolean
}

export interface Refusal {
  verdict: 'refuse'
  code: ErrorCode
  reason: string
}

export type Verdict =
  | { verdict: 'apply' }
  | { verdict: 'suggest' }
  | { verdict: 'ask'; rule: 'trash' | 'canon' | 'brief' | 'mode' | 'many-notes'; reason: string }
  | Refusal

/** How the agent's use of each action is treated. `person` actions have no tool. */
const kinds: Record<Action, 'text' | 'comment' | 'structure' | 'removal' | 'canon' | 'trash' | 'person'> = {
  'text.replaceAll': 'text',
  'comment.add': 'comment',
  'job.plan': 'comment',
  'text.move': 'structure',
  'text.link': 'structure',
  'note.release': 'structure',
  'record.create': 'structure',
  'record.update': 'structure',
  'record.remove': 'removal',
  'scene.write': 'structure',
  'scene.move': 'structure',
  'scene.place': 'person',
  'note.canon': 'canon',
  'trash.empty': 'person',
  'text.offer': 'person',
  'comment.edit': 'person',
  'comment.resolve': 'person',
  'comment.remove': 'person',
  'text.edit': 'text',
  'text.write': 'text',
  'note.create': 'structure',
  'note.update': 'structure',
  'note.move': 'structure',
  'note.trash': 'trash',
  'note.restore': 'person',
  'note.lock': 'person',
  'note.vouch': 'person',
  'text.resolve': 'person',
  'text.restore': 'person',
  'text.type': 'person',
  'branch.merge': 'person',
}

const apply: Verdict = { verdict: 'apply' }
const refuse = (code: ErrorCode, reason: string): Refusal => ({ verdict: 'refuse', code, reason })

/** Why this person may not change anything here. */
export function editRefusal({ role }: Access): Refusal | undefined {
  return canEdit(role) ? undefined : refuse('forbidden', `A ${role} cannot change this project.`)
}

/** Why this person may not use AI here at all, even to read. */
export function aiRefusal({ role, switches }: Access): Refusal | undefined {
  if (!canEdit(role)) return refuse('forbidden', `A ${role} cannot use AI in this project.`)
  if (!switches.workspace) return refuse('ai_off', 'AI is turned off for this workspace.')
  if (!switches.project) return refuse('ai_off', 'The AI agent is turned off for this project.')
  return undefined
}

export function branchingRefusal({ switches }: Access): Refusal | undefined {
  if (switches.branching) return undefined
  return refuse('forbidden', 'Branching stories are turned off in this project’s settings.')
}

/** Decides every write. The server calls it inside the committing transaction; the app, to choose what to show. */
export function gate(actor: Actor, action: Action, target: Target): Verdict {
  const refusal = actor.run ? agentRefusal(actor, actor.run, action) : personRefusal(actor, action, target)
  return (
    refusal ??
    moduleRefusal(actor, action, target) ??
    lockRefusal(action, target) ??
    (actor.run ? agentVerdict(actor.run, action, target) : apply)
  )
}

function commentRefusal({ role }: Access, action: Action, { othersWords }: Target): Refusal | undefined {
  if (role === 'viewer') return refuse('forbidden', 'A viewer cannot comment on this project.')
  if (!othersWords || action === 'comment.resolve' || (action === 'comment.remove' && canEdit(role)))
    return undefined
  return refuse('forbidden', 'That comment is someone else’s.')
}

function personRefusal(access: Access, action: Action, target: Target): Refusal | undefined {
  if (action.startsWith('comment.')) return commentRefusal(access, action, target)
  if (action === 'text.offer' || action === 'job.plan') return aiRefusal(access)
  if (action === 'note.lock' && !canManage(access.role)) {
    return refuse('forbidden', 'Only an owner or admin can lock or unlock a note.')
  }
  return editRefusal(access)
}

function agentRefusal(access: Access, run: RunSoFar, action: Action): Refusal | undefined {
  const refusal = aiRefusal(access)
  if (refusal) return refusal
  if (kinds[action] === 'person') return refuse('forbidden', 'Only a person can do that, in the app.')
  if (run.mode === 'ask') return refuse('wrong_mode', 'Ask mode only reads.')
  if (run.step && action === 'job.plan')
    return refuse('declined', 'This is already a step of a plan. Do the work itself.')
  return undefined
}

function moduleRefusal(access: Access, action: Action, target: Target): Refusal | undefined {
  return target.branching || action.startsWith('scene.') ? branchingRefusal(access) : undefined
}

function lockRefusal(action: Action, target: Target): Refusal | undefined {
  if (action.startsWith('comment.') || action === 'note.vouch') return undefined
  if (target.locked && action !== 'note.lock') return refuse('locked', `“${target.title}” is locked.`)
  if (action === 'note.trash' && target.lockedInside !== undefined) {
    return refuse('locked', `“${target.title}” holds the locked note “${target.lockedInside}”.`)
  }
  return undefined
}

/** What always needs a person's own word, and why. */
function gravity(action: Action, target: Target): Extract<Verdict, { verdict: 'ask' }> | undefined {
  if (kinds[action] === 'trash') return { verdict: 'ask', rule: 'trash', reason: 'Trashing always asks.' }
  if (kinds[action] === 'removal' && target.hasDependants)
    return { verdict: 'ask', rule: 'trash', reason: 'Other records depend on it.' }
  if (kinds[action] !== 'canon') return undefined
  return { verdict: 'ask', rule: 'canon', reason: 'A change of canon always asks.' }
}

function agentVerdict(run: RunSoFar, action: Action, target: Target): Verdict {
  if (target.onBranch || kinds[action] === 'comment') return apply
  const grave = gravity(action, target)
  if (grave && run.step)
    return refuse(
      'declined',
      'A job cannot trash, remove or change canon. Say what you would have done, and go on.',
    )
  if (grave) return grave
  if (target.brief) return { verdict: 'ask', rule: 'brief', reason: 'The story brief guides every run.' }
  if (run.step && !run.wary) {
    if (run.mode !== 'suggest' || run.step.created.includes(target.id)) return apply
    if (target.overwrites)
      return { verdict: 'ask', rule: 'mode', reason: 'It replaces words, and cannot be a suggestion.' }
    return kinds[action] === 'text' ? { verdict: 'suggest' } : apply
  }
  if (run.mode === 'suggest' || run.wary) {
    if (kinds[action] === 'text') return { verdict: 'suggest' }
    const reason =
      run.mode === 'suggest' && !run.step
        ? 'Suggest asks before any change that cannot be a suggestion.'
        : 'The agent has read text that nobody has vouched for.'
    return { verdict: 'ask', rule: 'mode', reason }
  }
  const oneTooMany =
    !target.record && run.notes.length >= limits.notesBeforeAsking && !run.notes.includes(target.id)
  if (oneTooMany && !run.manyNotesAllowed) {
    const reason = `The agent has changed ${run.notes.length} notes. Allowing this lets it go on to others.`
    return { verdict: 'ask', rule: 'many-notes', reason }
  }
  return apply
}
