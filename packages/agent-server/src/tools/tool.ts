import type { Command, Story } from '@inkwarden/protocol'
import type { Modules } from '@inkwarden/protocol/rules'
import { z } from 'zod'
import type { TextReader } from '../authority/cards.js'
import type { Reading } from '../authority/reading.js'

/** A stretch of a note's Markdown that a model was given. */
export interface Given {
  noteId: string
  start: number
  end: number
  /** Of the whole note. */
  length: number
}

/** Whose words a text holds, which decides whether it is marked as untrusted. */
export interface Provenance {
  /** The ids of the records whose words are in it. Absent: it may hold any record's. */
  sources?: readonly string[]
  /** The notes that give it only their title or fields, and none of their text. */
  named?: readonly string[]
}

export interface ReadResult extends Provenance {
  /** What the model reads. */
  text: string
  /** One line for a person. */
  summary?: string
  given?: Given[]
}

export interface ReadContext {
  /** Already filtered, if the call or its chat has a horizon. */
  reading: Reading
  /** How much the model can take in at once. */
  pageTokens: number
  /** The ids of the notes and records that the run has changed. */
  changed?: () => Promise<string[]>
}

interface Described<Input extends z.ZodObject> {
  name: string
  description: string
  /** It is offered only in a project that has this module on. */
  module?: keyof Modules
  /** Flat, because small models and some MCP clients fail on anything else. */
  input: Input
}

export interface ReadTool<Input extends z.ZodObject = z.ZodObject> extends Described<Input> {
  read(input: z.output<Input>, context: ReadContext): ReadResult | Promise<ReadResult>
}

export interface WriteTool<Input extends z.ZodObject = z.ZodObject> extends Described<Input> {
  /** It can remove or overwrite what is there. For outside clients, which show this to their user. */
  destructive?: boolean
  /** The commands go through the gate and the ledger, so a tool holds no permission or undo logic. */
  write(input: z.output<Input>, story: Story, textOf: TextReader): Command[] | Promise<Command[]>
}

export type Tool = ReadTool | WriteTool

/**
 * Infers a tool's argument types from its schema.
 *
 * ```ts
 * defineTool({
 *   name: 'mark_final',
 *   description: 'Mark a note as final.',
 *   input: z.object({ note: z.string() }),
 *   write: ({ note }, story) => [{ type: 'note.update', note: noteNamed(story, note).id, fields: { status: 'final' } }],
 * })
 * ```
 */
export function defineTool<Input extends z.ZodObject>(tool: ReadTool<Input> | WriteTool<Input>): Tool {
  return tool
}

export const NoteName = z.string().min(1).max(500).describe('Title')
export const PageNumber = z.int().min(1).optional()
