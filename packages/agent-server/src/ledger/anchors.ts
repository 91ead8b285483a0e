import type { Anchor, Comment } from '@inkwarden/protocol'
import { isIntact, Passing } from '../text/index.js'
import type { Draft } from './draft.js'

/** The comments on a note as they are stored, replies included. */
export function commentsOn({ story }: Draft, noteId: string): Comment[] {
  return story.dependants(noteId).flatMap(({ record }) => (record.type === 'comment' ? record : []))
}

/**
 * Renews the anchors whose words a draft has copied to new cells. It is no change that anyone made or would undo,
 * so it leaves no effect: the commit that undoes the text renews them again.
 */
export async function followAnchors(draft: Draft, noteIds = draft.changed.texts): Promise<void> {
  for (const noteId of noteIds.filter((id) => draft.changedText(id))) {
    const doc = await draft.text(noteId)
    const loose = commentsOn(draft, noteId).filter(
      (comment): comment is Comment & { anchor: Anchor } =>
        comment.anchor !== undefined && !isIntact(doc, comment.anchor),
    )
    if (loose.length === 0) continue
    const passing = new Passing((await draft.committed(noteId)).doc, doc)
    const rows = loose.flatMap((comment) => {
      const anchor = passing.follow(comment.anchor)
      return anchor ? { id: comment.id, data: { ...comment, anchor } } : []
    })
    if (rows.length > 0) draft.put(rows)
  }
}
