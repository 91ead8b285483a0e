import type { Story, StoryRecord } from '@inkwarden/protocol'

/** What a record goes by in a list or a label. */
export function nameOf(story: Story, record: StoryRecord): string {
  if ('title' in record) return record.title
  if ('name' in record) return record.name
  if (record.type !== 'canvasCard') return record.type
  return story.findNote(record.note)?.title ?? (record.text?.trim().split('\n')[0] || 'Empty card')
}

export const byName: (a: string, b: string) => number = new Intl.Collator(undefined, { numeric: true })
  .compare
