import type { RunRequest } from '@inkwarden/protocol'
import type { JsonObject } from '@inkwarden/protocol/run'
import { z } from 'zod'
import type { Reading } from '../../authority/reading.js'
import type { StoredCard } from '../../ledger/cards.js'
import type { Draft } from '../../ledger/draft.js'
import type { NewStep, StoredJob, StoredStep } from '../../ledger/jobs.js'
import type { StepParts } from '../opening.js'
import type { Form, StoredRun } from '../stored-run.js'

/** What a step's runs have to say about it. */
export type StepRun = Pick<
  StoredRun,
  'id' | 'stepId' | 'chatId' | 'state' | 'place' | 'activeAt' | 'steps' | 'progress'
>

/** A job at one version. */
export interface Standing {
  job: StoredJob
  steps: StoredStep[]
  /** Oldest first. A step that was interrupted or failed has several. */
  runs: StepRun[]
}

export interface Preparing extends Standing {
  step: StoredStep | NewStep
  /** Of the job's branch. */
  reading: Reading
  contextTokens: number
  /** The model is one that needs guided turns. */
  guided: boolean
  /** The job's applied cards, by step id. */
  cards(): Promise<Map<string, StoredCard[]>>
}

export interface Finishing extends Standing {
  /** On the job's branch. What is drafted commits together with the step's end, so it happens once. */
  draft: Draft
  step: StoredStep
  run: StoredRun
  /** The model's last words. */
  answer: string
}

export type StepRequest = Pick<RunRequest, 'message' | 'mode'> &
  Partial<Pick<RunRequest, 'mentions' | 'openNote'>> &
  Pick<StepParts, 'form' | 'context' | 'maxSteps'>

/** What one kind of job does. The engine owns runs, leases, pauses and restarts. */
export interface Course {
  /** One of the job's steps, a new one, or nothing when the job is done. */
  next(standing: Standing): StoredStep | NewStep | undefined
  prepare(preparing: Preparing): StepRequest | Promise<StepRequest>
  /** A step's run has ended with an answer. It may change `job`. Throwing an `InkwardenError` fails the step. */
  finish?(finishing: Finishing): Promise<void>
  /** A step has been stopped part of the way. Without this, it is run again when the job resumes. */
  abandon?(finishing: Finishing): Promise<void>
  /** Its person has resumed it. */
  resume?(draft: Draft, standing: Standing): Promise<void>
}

/** A run of one model call with no tools, whose reply is kept to a schema. */
export function formOf(instructions: string, reply: z.ZodObject, maxTokens: number): Form {
  const { $schema, ...schema } = z.toJSONSchema(reply)
  return { instructions, schema: schema as JsonObject, maxTokens }
}

/** A form's reply, if it is one. A server that ignores the schema may wrap it in prose or a code fence. */
export function filledIn<Reply extends z.ZodObject>(
  reply: Reply,
  answer: string,
): z.output<Reply> | undefined {
  try {
    return reply.parse(JSON.parse(answer.slice(answer.indexOf('{'), answer.lastIndexOf('}') + 1)))
  } catch {
    return undefined
  }
}
