import { createHash } from 'node:crypto'
import { newId } from '@inkwarden/protocol'
import type { BlockJson } from '@inkwarden/protocol/document'
import type * as Y from 'yjs'
import { byKey } from './align.js'
import type { Stamp, TextChange } from './change.js'
import { readFlow } from './document.js'
import { blockSpans, blocksOf, changeAttrs, flowOfRuns, runsOf, type Flow, type Run } from './flow.js'
import { viewOf } from './suggestions.js'
import { replaceExactly } from './write.js'

/*
 * A three-way merge by block, written to main as one ordinary change. Applying the branch's Yjs updates instead
 * would silently lose typing wherever one side has split, joined or deleted a block that the other has edited.
 */

export type Side = 'main' | 'branch'

/** Blocks that both sides changed, with their suggestions shown as accepted. */
export interface TextConflict {
  /** Changes with the content, so a choice made on an older state is asked for again. */
  id: string
  base: BlockJson[]
  main: BlockJson[]
  branch: BlockJson[]
}

interface Block {
  id: string | undefined
  runs: Run[]
  /** The same for blocks that read and look the same. */
  signature: string
}

type Versions = Record<'base' | Side, Block[]>
const versions = ['base', 'main', 'branch'] as const

/** Merges `branch` into `main`. While any conflict lacks a choice, those are returned and `main` is left as it is. */
export function mergeText(
  base: Y.Doc,
  main: Y.Doc,
  branch: Y.Doc,
  stamp: Stamp,
  choices: Record<string, Side> = {},
): { change?: TextChange; conflicts: TextConflict[] } {
  const note = readFlow(main)
  const blocks = { base: blocksIn(readFlow(base)), main: blocksIn(note), branch: blocksIn(readFlow(branch)) }

  const parts: (Block[] | Versions)[] = []
  for (const section of sectionsOf(blocks)) {
    const last = parts.at(-1)
    const merged = mergeSection(section)
    if (merged) parts.push(merged)
    else if (last && !Array.isArray(last)) for (const name of versions) last[name].push(...section[name])
    else parts.push(section)
  }

  const conflicts: TextConflict[] = []
  const chosen = parts.flatMap((part) => {
    if (Array.isArray(part)) return part
    const conflict = conflictOf(part)
    const side = choices[conflict.id]
    if (!side) conflicts.push(conflict)
    return part[side ?? 'main']
  })
  if (conflicts.length > 0) return { conflicts }
  const next = flowOfRuns(withDistinctIds(chosen))
  return { change: replaceExactly(main, note, next, stamp, releasedOnBranch(blocks)), conflicts }
}

/** The paragraphs whose `reveal` someone has changed on the branch, and that nobody has touched on main. */
function releasedOnBranch({ base, main, branch }: Versions): Set<string> {
  const [inBase, inMain] = [base, main].map((blocks) => new Map(blocks.map((block) => [block.id, block])))
  const revealOf = (block: Block): unknown => block.runs[0]!.format.attrs.reveal
  const changed = branch.filter((block) => {
    const was = inBase!.get(block.id)
    return was && revealOf(was) !== revealOf(block) && was.signature === inMain!.get(block.id)?.signature
  })
  return new Set(changed.map(({ id }) => String(id)))
}

function blocksIn(flow: Flow): Block[] {
  const sorted = (_: string, value: unknown): unknown =>
    value && typeof value === 'object' && !Array.isArray(value)
      ? Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))
      : value
  return blockSpans(flow).map(({ from, to }) => {
    const runs = runsOf(flow, from, to)
    const anonymous = runs.map(({ text, format }) => ({
      text,
      format: changeAttrs(format, { id: null, authored: null }),
    }))
    const signature = JSON.stringify(runsOf(flowOfRuns(anonymous)), sorted)
    return { id: runs[0]!.format.attrs.id as string | undefined, runs, signature }
  })
}

const matchBlocks = byKey<Block>(
  (block) => block.id,
  byKey((block) => block.signature),
)

/** What precedes the first block that all three have, then each such block with what follows it up to the next. */
function sectionsOf(blocks: Versions): (Versions & { headed: boolean })[] {
  const inMain = new Map(matchBlocks(blocks.base, blocks.main))
  const inBranch = new Map(matchBlocks(blocks.base, blocks.branch))
  const shared = blocks.base.filter((block) => inMain.has(block) && inBranch.has(block))
  const heads = new Set(shared.flatMap((block) => [block, inMain.get(block), inBranch.get(block)]))
  const sections = Array.from({ length: shared.length + 1 }, (_, index): Versions & { headed: boolean } => ({
    base: [],
    main: [],
    branch: [],
    headed: index > 0,
  }))
  for (const name of versions) {
    let index = 0
    for (const block of blocks[name]) sections[heads.has(block) ? ++index : index]![name].push(block)
  }
  return sections
}

/**
 * A section's first block and the rest merge separately, so that one side can edit a paragraph while the other
 * adds one after it. If either part conflicts the whole section does, since a split or join moves text between them.
 */
function mergeSection(section: Versions & { headed: boolean }): Block[] | undefined {
  const take = (from: number, to?: number): Block[] | undefined => {
    const [base, main, branch] = versions.map((name) => signatureOf(section[name].slice(from, to)))
    if (branch === base || branch === main) return section.main.slice(from, to)
    return main === base ? section.branch.slice(from, to) : undefined
  }
  const cut = section.headed ? 1 : 0
  const [head, rest] = [take(0, cut), take(cut)]
  return head && rest && [...head, ...rest]
}

const signatureOf = (blocks: Block[]): string => blocks.map((block) => block.signature).join('\n')

function conflictOf(section: Versions): TextConflict {
  const shown = (blocks: Block[]): BlockJson[] =>
    blocksOf(viewOf(flowOfRuns(blocks.flatMap((block) => block.runs)), 'proposed'))
  const identity = versions.map((name) => [section[name][0]?.id, signatureOf(section[name])])
  return {
    id: createHash('sha256').update(JSON.stringify(identity)).digest('base64url').slice(0, 16),
    base: shown(section.base),
    main: shown(section.main),
    branch: shown(section.branch),
  }
}

/** A block that both sides moved, to different places, is there twice. */
function withDistinctIds(blocks: Block[]): Run[] {
  const seen = new Set<string | undefined>()
  return blocks.flatMap(({ id, runs }) => {
    const repeated = id !== undefined && seen.has(id)
    seen.add(id)
    return repeated
      ? runs.with(0, { ...runs[0]!, format: changeAttrs(runs[0]!.format, { id: newId() }) })
      : runs
  })
}
