import { IdempotencyKey, limits } from '@inkwarden/protocol'
import type { Mode, Modules } from '@inkwarden/protocol/rules'
import { InkwardenError, type JsonObject, type ToolDefinition } from '@inkwarden/protocol/run'
import { z } from 'zod'
import { createNote, moveNote, setCanon, trashNote, updateNote } from './note-tools.js'
import { withAsOf } from './as-of.js'
import { readGraph } from './branching/read-tool.js'
import { setVariable, writeScene } from './branching/write-tools.js'
import { setCanvas } from './canvas-tool.js'
import { setKnowledge, setRelationship } from './cast-tools.js'
import { continuityTools } from './continuity-tools.js'
import { passageTools } from './passage-tools.js'
import { lookup } from './lookup/index.js'
import { setEvent, setRelease, setSetup, setThread } from './plot-tools.js'
import { outline } from './outline.js'
import { planJob } from './plan-job.js'
import { read } from './read.js'
import { search } from './search.js'
import { editText, writeText } from './text-tools.js'
import type { Tool } from './tool.js'

const storyTools = [
  outline,
  search,
  read,
  lookup,
  ...continuityTools,
  editText,
  writeText,
  ...passageTools,
  createNote,
  updateNote,
  moveNote,
  trashNote,
  setCanon,
  setRelationship,
  setKnowledge,
  setEvent,
  setThread,
  setSetup,
  setRelease,
  setCanvas,
  planJob,
  readGraph,
  writeScene,
  setVariable,
]

export const Keyed = z.object({
  idempotency_key: IdempotencyKey.describe('Sending the same key again changes nothing').optional(),
})

/** Not a tool that a model sees: a loop sends one turn's writing calls through it, and outside clients may. */
export const batch = {
  name: 'batch',
  description: `Make up to ${limits.operationsPerCard} writing calls as one change: all apply or none. A later call may name a note that an earlier one creates.`,
  input: Keyed.extend({
    calls: z
      .array(
        z.object({ tool: z.string().max(200), arguments: z.record(z.string(), z.unknown()).default({}) }),
      )
      .min(1)
      .max(limits.operationsPerCard),
  }),
}

/** Bounds and patterns cost tokens, and break the grammars of local servers. The server checks them itself. */
const unsent = [
  'minLength',
  'maxLength',
  'minimum',
  'maximum',
  'minItems',
  'maxItems',
  'pattern',
  'propertyNames',
  'default',
]

export function jsonSchemaOf(input: z.ZodObject): JsonObject {
  const override = ({ jsonSchema }: { jsonSchema: JsonObject }): void =>
    unsent.forEach((keyword) => delete jsonSchema[keyword])
  const { $schema, ...schema } = z.toJSONSchema(input, { io: 'input', override })
  return schema
}

/** The tools that exist, and those that each mode and set of modules offers. */
export class Catalogue {
  readonly #tools = new Map<string, Tool>()
  readonly #definitions: ToolDefinition[]

  constructor(extra: readonly Tool[] = []) {
    for (const tool of [...storyTools, ...extra]) {
      if (this.#tools.has(tool.name) || tool.name === batch.name || !/^[\w-]{1,50}$/.test(tool.name)) {
        throw new InkwardenError(
          'bad_setting',
          `The tool name “${tool.name}” is taken, or is not 1 to 50 letters, digits, _ and -.`,
        )
      }
      this.#tools.set(tool.name, withAsOf(tool))
    }
    this.#definitions = [...this.#tools.values()].map((tool) => ({
      name: tool.name,
      description: tool.description,
      parameters: jsonSchemaOf(tool.input),
      writes: 'write' in tool,
    }))
  }

  offered(mode: Mode, modules?: Modules): Tool[] {
    return [...this.#tools.values()].filter(
      (tool) => (mode !== 'ask' || 'read' in tool) && (!tool.module || modules?.[tool.module]),
    )
  }

  definitions(mode: Mode, modules?: Modules): ToolDefinition[] {
    const offered = new Set(this.offered(mode, modules).map(({ name }) => name))
    return this.#definitions.filter(({ name }) => offered.has(name))
  }

  /** A module's tool is found even if it is not offered, so that its refusal can name the switch. */
  find(mode: Mode, name: string, modules?: Modules): Tool {
    const tool = this.#tools.get(name)
    if (tool && (mode !== 'ask' || 'read' in tool)) return tool
    const offered = this.offered(mode, modules)
    const cause =
      mode === 'ask' && (this.#tools.has(name) || name === batch.name)
        ? `Ask mode only reads, so it has no ${name}.`
        : `There is no tool called “${name.slice(0, 60)}”.`
    throw new InkwardenError(
      'unknown_tool',
      `${cause} The tools are: ${offered.map((each) => each.name).join(', ')}.`,
    )
  }
}
