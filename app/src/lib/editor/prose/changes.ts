import type { Node } from '@tiptap/pm/model'
import type { Transaction } from '@tiptap/pm/state'
import { Mapping, StepMap } from '@tiptap/pm/transform'
import type { Decoration, DecorationSet } from '@tiptap/pm/view'
import { ySyncPluginKey } from 'y-prosemirror'

/*
 * A change that arrives through Yjs replaces the whole document, so its steps say nothing of what changed. But a
 * block that is untouched stays the same object, however the change came. Whatever is derived from the text is
 * therefore derived again only for the blocks that differ, and a keystroke reads one paragraph.
 */

export interface Block {
  node: Node
  pos: number
}

export interface BlockChange {
  /** Where the blocks that differ start, and where they end in the old document and in the new. */
  from: number
  oldTo: number
  newTo: number
  removed: Block[]
  added: Block[]
}

/** Whether it came through Yjs: from someone else, or from this person's undo. */
export const isShared = (tr: Transaction): boolean => tr.getMeta(ySyncPluginKey) !== undefined

export function changedBlocks(before: Node | undefined, after: Node): BlockChange {
  const [old, fresh] = [before?.children ?? [], after.children]
  const most = Math.min(old.length, fresh.length)
  let [head, tail, from] = [0, 0, 0]
  while (head < most && old[head] === fresh[head]) from += after.child(head++).nodeSize
  while (head + tail < most && old.at(-1 - tail) === fresh.at(-1 - tail)) tail++

  function middle(nodes: readonly Node[]): { blocks: Block[]; to: number } {
    let to = from
    const blocks = nodes
      .slice(head, nodes.length - tail)
      .map((node) => ({ node, pos: (to += node.nodeSize) - node.nodeSize }))
    return { blocks, to }
  }
  const [removed, added] = [middle(old), middle(fresh)]
  return { from, oldTo: removed.to, newTo: added.to, removed: removed.blocks, added: added.blocks }
}

/** Carries decorations that each lie within a block across a change, drawing them afresh in the blocks that differ. */
export function redecorate(
  set: DecorationSet,
  before: Node | undefined,
  after: Node,
  decorate: (block: Block) => Decoration[],
): DecorationSet {
  const { from, oldTo, newTo, added } = changedBlocks(before, after)
  const stale = set.find(from, oldTo).filter((decoration) => decoration.to > from && decoration.from < oldTo)
  return set
    .remove(stale)
    .map(new Mapping([new StepMap([from, oldTo - from, newTo - from])]), after)
    .add(after, added.flatMap(decorate))
}
