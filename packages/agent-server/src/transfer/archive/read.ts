import { StoryRecord, type Anchor, type Story } from '@inkwarden/protocol'
import { isWebAddress, type BlockJson } from '@inkwarden/protocol/document'
import { InkwardenError } from '@inkwarden/protocol/run'
import { generateKeyBetween } from 'fractional-indexing'
import * as Y from 'yjs'
import type { z } from 'zod'
import { storedText, storyOf } from '../../authority/seeding.js'
import { hashOf } from '../../ledger/assets.js'
import { brokenBy } from '../../story/integrity.js'
import { parse } from '../../story/parse.js'
import type { WholeProject } from '../../story/seed.js'
import { anchorOver } from '../../text/anchors.js'
import { readFlow, seedDoc } from '../../text/document.js'
import { checkShape } from '../../text/shape.js'
import { changeAttrs, flowOfBlocks, flowOfRuns, isOpener, nodeRun, type Flow } from '../../text/flow.js'
import { countWords, plainText } from '../../text/index.js'
import { damaged } from '../refusals.js'
import type { Zip } from '../zip.js'
import { formatVersion, Manifest, manifestPath, SavedVersion, Stamp, Text, type Passage } from './format.js'

/** A position in no document, for a comment whose words were deleted. */
const nowhere = Buffer.from(
  Y.encodeRelativePosition(new Y.RelativePosition(null, null, Y.createID(0, 0))),
).toString('base64')

/** Anyone may have written an archive, so all of it is checked as an editor's or a command's input would be. */
export async function readArchive(zip: Zip): Promise<WholeProject> {
  async function read<Schema extends z.ZodType, Result>(
    path: string,
    schema: Schema,
    use: (value: z.output<Schema>) => Result,
  ): Promise<Result> {
    const text = new TextDecoder().decode(await zip.read(path))
    try {
      return use(parse(schema, JSON.parse(text)))
    } catch (cause) {
      const why = (cause as Error).message.replace(/^The editor sent/, 'it has').replace(/\.$/, '')
      throw damaged(zip.name, `${path} is not valid (${why})`, cause)
    }
  }

  if ((await read(manifestPath, Stamp, ({ version }) => version)) !== formatVersion) {
    throw new InkwardenError('bad_file', `${zip.name} was exported by another version of Inkwarden.`, {
      remedy: 'Update Inkwarden, and import it again.',
    })
  }
  const { manifest, story, passages } = await read(manifestPath, Manifest, readRecords)

  const anchors = new Map<string, Anchor>()
  const texts: WholeProject['texts'] = []
  for (const id of new Set(manifest.texts)) {
    const doc = await read(`text/${id}.json`, Text, (runs) => {
      requireNote(story, id)
      return documentOf(
        flowOfRuns(
          runs.map((run) =>
            'node' in run
              ? nodeRun(run.node, run.attrs)
              : { text: run.text, format: { attrs: run.marks ?? {} } },
          ),
        ),
      )
    })
    texts.push(storedText(id, doc))
    for (const { record } of story.dependants(id)) {
      const { quote = '', span } = passages.get(record.id) ?? {}
      if (span && span.to > readFlow(doc).text.length)
        throw damaged(zip.name, 'a comment is beyond the end of its note')
      const anchor = span && anchorOver(doc, span)
      if (anchor) anchors.set(record.id, { ...anchor, quote })
    }
  }

  const versions: WholeProject['versions'] = []
  for (let number = 1; number <= manifest.versions; number++) {
    const version = await read(`versions/${number}.json`, SavedVersion, (saved) => {
      requireNote(story, saved.noteId)
      const blocks = saved.blocks as BlockJson[]
      for (const inline of blocks.flatMap(({ content = [] }) => content))
        inline.marks &&= inline.marks.filter(
          ({ type, attrs }) => type !== 'link' || isWebAddress(attrs?.href),
        )
      documentOf(flowOfBlocks(blocks))
      return { ...saved, blocks, words: countWords(plainText(blocks)) }
    })
    versions.push(version)
  }

  const records = [...story.records.values()].map((record) =>
    anchors.has(record.id) ? { ...record, anchor: anchors.get(record.id) } : record,
  )
  const assets: WholeProject['assets'] = []
  for (const hash of new Set(story.all('asset').map((asset) => asset.hash))) {
    const path = `assets/${hash}`
    // A record may name bytes that were never uploaded.
    if (!zip.has(path)) continue
    const data = await zip.read(path)
    if (hashOf(data) !== hash) throw damaged(zip.name, `${path} has been altered`)
    assets.push({ hash, data })
  }
  return { title: manifest.title, records, texts, versions, assets }
}

function readRecords(manifest: Manifest): {
  manifest: Manifest
  story: Story
  passages: Map<string, Passage>
} {
  const passages = new Map<string, Passage>()
  const records = manifest.records.map(({ anchor, ...fields }) => {
    const lost = anchor && { anchor: { start: nowhere, end: nowhere, quote: anchor.quote } }
    const record = parse(StoryRecord, { ...fields, ...lost })
    if (anchor) passages.set(record.id, anchor)
    return record
  })
  const story = storyOf(records)
  if (story.records.size < records.length) throw new Error('two records have one id')
  // Before anything follows a chain of replies, which might be a ring.
  for (const record of records) {
    const first = record.type === 'comment' && record.replyTo ? story.records.get(record.replyTo) : undefined
    if (first && (first.type !== 'comment' || first.replyTo)) throw new Error('a reply belongs to no thread')
  }
  const broken = brokenBy(story, story.records.keys())
  if (broken) throw new Error(broken)
  for (const record of records) if (record.type === 'note') checkPlace(story, record)
  return { manifest, story, passages }
}

/** A note must be able to get a neighbour, and to come back from the trash. */
function checkPlace(story: Story, note: Extract<StoryRecord, { type: 'note' }>): void {
  if (!/^[a-z\d]{1,10000}$/i.test(note.order)) throw new Error(`“${note.title}” has no place in the binder`)
  generateKeyBetween(note.order, null)
  if (note.trashedWith !== null && !story.storedNote(note.trashedWith))
    throw new Error(`“${note.title}” is in the trash with a note that does not exist`)
}

function requireNote(story: Story, id: string): void {
  if (!story.storedNote(id)) throw new Error('it belongs to no note')
}

/** A link that could run script is left as its words. */
function documentOf(flow: Flow): Y.Doc {
  if (flow.text && !isOpener(flow.formats[0])) throw new Error('it does not start with a block')
  const formats = flow.formats.map((format) => {
    const { link } = format.attrs
    return link && !isWebAddress((link as { href?: unknown }).href)
      ? changeAttrs(format, { link: null })
      : format
  })
  const doc = seedDoc({ ...flow, formats })
  checkShape(doc)
  return doc
}
