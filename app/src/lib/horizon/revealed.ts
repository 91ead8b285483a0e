import type { Note, Story } from '@inkwarden/protocol'

/** The notes that each release is the first to reveal, in reading order. Those with no release are under `undefined`. */
export function notesByRelease(story: Story): Map<string | undefined, Note[]> {
  const groups = new Map<string | undefined, Note[]>()
  for (const { note } of story.binder) {
    const release = story.releaseOf(note)?.id
    if (!groups.get(release)?.push(note)) groups.set(release, [note])
  }
  return groups
}
