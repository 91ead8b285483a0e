import type { WholeProject } from '../../story/seed.js'
import { spanOf } from '../../text/anchors.js'
import { readFlow } from '../../text/document.js'
import { runsOf } from '../../text/flow.js'
import { documentsOf } from '../manuscript.js'
import { writeZip, type Packed } from '../zip.js'
import { formatName, formatVersion, manifestPath, type Manifest, type Passage, type Text } from './format.js'

export function writeArchive(project: WholeProject): Promise<Uint8Array> {
  return writeZip(filesOf(project))
}

function* filesOf(project: WholeProject): Generator<Packed> {
  const documentOf = documentsOf(project)
  const texts = [...new Set(project.texts.map(({ noteId }) => noteId))].sort()
  const records = project.records.map((record) => {
    if (record.type !== 'comment' || !record.anchor) return record as Manifest['records'][number]
    const span = spanOf(documentOf(record.note), record.anchor)
    const anchor: Passage = { quote: record.anchor.quote, ...(span && span.from < span.to && { span }) }
    return { ...record, anchor }
  })
  const { title, versions, assets } = project
  const manifest: Manifest = {
    format: formatName,
    version: formatVersion,
    title,
    records,
    texts,
    versions: versions.length,
  }
  yield { path: manifestPath, content: JSON.stringify(manifest, null, 1) }

  for (const id of texts) {
    const text: Text = runsOf(readFlow(documentOf(id))).map(({ text, format: { node, attrs } }) =>
      node ? { node, attrs } : { text, ...(Object.keys(attrs).length > 0 && { marks: attrs }) },
    )
    yield { path: `text/${id}.json`, content: JSON.stringify(text) }
  }
  for (const [index, { words: _, ...version }] of versions.entries())
    yield { path: `versions/${index + 1}.json`, content: JSON.stringify(version) }
  for (const { hash, data } of assets) yield { path: `assets/${hash}`, content: data, stored: true }
}
