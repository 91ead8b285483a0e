import { createHash } from 'node:crypto'
import { placeOf } from '#src/text/anchors.js'
import { toMarkdown } from '#src/text/markdown.js'

const digest = (content) => createHash('sha256').update(content).digest('hex').slice(0, 10)

/**
 * What a writer would miss of a project or a branch: digests of each note's synopsis and of its text without and
 * with suggestions, the comments and the words that they are on, the files, and how many records there are of each
 * type. It names few fields, so that a migration may reshape the rest.
 */
export async function readingOf({ authority, database }, { owner, projectId }, branchId = 'main') {
  const reading = await authority.projects.read(owner.id, projectId, branchId)
  const read = { notes: {}, comments: [], files: [], counts: {} }
  for (const record of reading.story.records.values()) {
    const { id, type } = record
    read.counts[type] = (read.counts[type] ?? 0) + 1
    if (type === 'note') {
      const text = async (as) => digest(toMarkdown(await reading.blocks(id, as)))
      const texts = [
        digest(JSON.stringify(record.synopsis ?? '')),
        await text('settled'),
        await text('proposed'),
      ]
      read.notes[record.title] = texts.join(' ')
    } else if (type === 'comment') {
      const { branch, revision } = reading.view
      const { doc } = await authority.ledger.texts.get(database.sql, branch, record.note, revision)
      read.comments.push(`${record.text} On: ${record.anchor && placeOf(doc, record.anchor).text}`)
    } else if (type === 'asset') {
      const file = await authority.assets.find(owner.id, { projectId, branchId }, id)
      const bytes = await file.load({ start: 0, end: file.bytes - 1 })
      read.files.push(`${record.name} ${digest(bytes)}`)
    }
  }
  return { ...read, comments: read.comments.sort(), files: read.files.sort() }
}
