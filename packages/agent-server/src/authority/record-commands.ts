import {
  recordFields,
  usesOf,
  type CommandOf,
  type PlainType,
  type RecordOf,
  type Story,
} from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import type { z } from 'zod'
import { counted } from '../story/counted.js'
import { describe, showChanges } from '../story/describe.js'
import { withChanges } from '../story/fields.js'
import { followingRename } from '../story/graph-variables.js'
import { impactOf, revealImpactOf } from '../story/impact.js'
import { lossOf } from '../story/integrity.js'
import { parse } from '../story/parse.js'
import { claimId, committedValues, executed, put, type Handlers } from './handler.js'
import { rebased } from './rebase.js'
import { recordTarget } from './targets.js'

type Plain = RecordOf<PlainType>

/** As stored. Notes and comments have commands of their own. */
function plainRecord(story: Story, id: string): Plain {
  const record = story.has(id) ? story.records.get(id) : undefined
  if (record && record.type !== 'note' && record.type !== 'comment') return record
  throw new InkwardenError('invalid_change', 'That record does not exist, or went to the trash with a note.')
}

function checked(of: PlainType, fields: object): object {
  return parse(recordFields[of] as z.ZodType<object>, fields)
}

function made({ record: id, of, fields }: CommandOf<'record.create'>): Plain {
  return { type: of, id, origin: 'person', trusted: true, ...checked(of, withChanges({}, fields)) } as Plain
}

function changed(story: Story, command: CommandOf<'record.update'>): Plain {
  const { type, id, origin, trusted, ...fields } = plainRecord(story, command.record)
  return {
    type,
    id,
    origin,
    trusted,
    ...checked(type, withChanges(fields, rebased(fields, command))),
  } as Plain
}

/** The record as an update leaves it, and those that change along with it. */
function updated(story: Story, command: CommandOf<'record.update'>): Plain[] {
  const record = changed(story, command)
  return [record, ...(followingRename(story, plainRecord(story, command.record), record) as Plain[])]
}

/** Expressions name a variable instead of referring to it, so these are not among its dependants. */
function usersOf(story: Story, record: Plain): Plain[] {
  return record.type === 'variable' ? usesOf(story, record.name).filter(({ id }) => story.has(id)) : []
}

/** Every type of record but notes and comments. */
export const recordCommands: Handlers<'record.create' | 'record.update' | 'record.remove'> = {
  'record.create': {
    target: (story, command) => recordTarget(story, made(command)),
    execute({ draft, stamp, trusted }, command) {
      claimId(draft, command.record)
      const record: Plain = { ...made(command), origin: stamp.ai ? 'agent' : 'person', trusted }
      const effects = put(draft, [record])
      const fields = showChanges(draft.story, record.type, {}, command.fields)
      return executed({ summary: `Add ${describe(draft.story, record)}`, fields }, effects)
    },
  },

  'record.update': {
    target: (story, { record }) => recordTarget(story, plainRecord(story, record)),
    others: ({ story }, command) => updated(story, command).map((record) => recordTarget(story, record)),
    basis: (draft, { record, fields }) => committedValues(draft, record, Object.keys(fields)),
    execute({ draft, trusted }, command) {
      const { story } = draft
      const record = plainRecord(story, command.record)
      const effects = put(
        draft,
        updated(story, command).map((each) => ({ ...each, trusted: each.trusted && trusted })),
      )
      const fields = showChanges(story, record.type, record, command.fields)
      return executed({ summary: `Update ${describe(story, record)}`, fields }, effects)
    },
  },

  'record.remove': {
    target: (story, { record }) => ({
      ...recordTarget(story, plainRecord(story, record)),
      hasDependants:
        story.dependants(record).length > 0 || usersOf(story, plainRecord(story, record)).length > 0,
    }),
    others: ({ story }, { record }) =>
      lossOf(story, [plainRecord(story, record)]).emptied.map((holder) => recordTarget(story, holder)),
    basis: ({ base: { story } }, { record }) => [
      story.records.get(record),
      story
        .dependants(record)
        .map((dependant) => dependant.record)
        .sort((a, b) => (a.id < b.id ? -1 : 1)),
    ],
    execute({ draft }, command) {
      const { story } = draft
      const record = plainRecord(story, command.record)
      const { gone, emptied } = lossOf(story, [record])
      const effects = put(
        draft,
        emptied,
        gone.map(({ id }) => id),
      )
      const uses = usersOf(story, record).length
      const impact = [
        ...impactOf(story, [record]),
        ...(record.type === 'release' ? revealImpactOf(story, draft.story) : []),
        ...(uses > 0 ? [`${counted(uses, 'use')} in beats and edges`] : []),
      ]
      return executed({ summary: `Remove ${describe(story, record)}`, impact }, effects)
    },
  },
}
