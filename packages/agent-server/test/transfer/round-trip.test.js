import { newId } from '@inkwarden/protocol'
import fc from 'fast-check'
import { SaxesParser } from 'saxes'
import test from 'tape'
import { grow } from '#src/authority/seeding.js'
import { anchorOver } from '#src/text/anchors.js'
import { readFlow } from '#src/text/document.js'
import { runsOf } from '#src/text/flow.js'
import { countDocWords } from '#src/text/index.js'
import { fromMarkdown } from '#src/text/markdown.js'
import { sampleProject, writeExport } from '#src/transfer/index.js'
import { act, anyAction, anyBlocks, anyEditing, perform } from '../text/arbitraries.js'
import { direct, note as written, suggested } from '../text/notes.js'
import { imported, inspect, refusalOf, textOf, unzip, zipOf } from './packages.js'

const settings = {
  seed: Number(process.env.PROPERTY_SEED ?? 1889),
  numRuns: Number(process.env.PROPERTY_RUNS ?? 25),
}
const note = (kind, title, text = '', children = []) => ({
  id: newId(),
  fields: { kind, title },
  blocks: fromMarkdown(text),
  children,
})
const projectOf = (title, ...notes) => grow({ title, notes }, 'person')
const again = async (project, format) => imported(`book.${format}`, await writeExport(project, format))

function comment(note, text, more) {
  const provenance = { type: 'comment', id: newId(), origin: 'person', trusted: true }
  return {
    ...provenance,
    note,
    text,
    author: 'Ines',
    createdAt: '2026-03-01T10:00:00.000Z',
    resolved: false,
    ...more,
  }
}

const anyPassages = fc.array(fc.tuple(fc.nat(300), fc.nat(40), fc.boolean()), { maxLength: 3 })

/** One chapter that the agent has edited and suggested in, with comments, and then perhaps a person's editing. */
function worked(blocks, actions, passages, editing = []) {
  const project = projectOf('Tides', note('chapter', 'Ebb'))
  const [{ id }] = project.records
  const doc = written(blocks)
  for (const [action, suggests] of actions) act(doc, action, suggests ? suggested() : direct())
  const { text } = readFlow(doc)
  const cuts = [...text.matchAll(/./gsu)].map(({ index }) => index)
  passages.forEach(([start, length, resolved], at) => {
    const first = start % cuts.length
    const anchor = anchorOver(doc, { from: cuts[first], to: cuts[first + length] ?? text.length })
    if (anchor) project.records.push(comment(id, `Remark ${at}`, { anchor, resolved }))
  })
  perform(doc, editing)
  return { ...project, texts: [{ ...textOf(id, doc), words: countDocWords(doc) }] }
}

async function holds(t, claim, arbitraries, check) {
  await fc.assert(fc.asyncProperty(...arbitraries, check), settings)
  t.pass(claim)
}

function same(actual, expected) {
  const [a, b] = [actual, expected].map((value) =>
    JSON.stringify(value, (_, each) =>
      each?.constructor === Object ? Object.fromEntries(Object.entries(each).sort()) : each,
    ),
  )
  if (a !== b) throw new Error(`${a}\nis not\n${b}`)
}

const anyActions = fc.array(fc.tuple(anyAction, fc.boolean()), { maxLength: 3 })

test('an archive imports back equal', async (t) => {
  const facts = ({ project, passage, doc, story }) => ({
    title: project.title,
    records: project.records.map((record) =>
      record.anchor
        ? { ...record, anchor: [record.anchor.quote, passage(record)?.trim() || undefined] }
        : record,
    ),
    texts: story.binder.map(({ note }) => runsOf(readFlow(doc(note.title)))),
    words: Object.fromEntries(project.texts.map(({ noteId, words }) => [noteId, words])),
  })
  await holds(
    t,
    'with its block ids, authorship, suggestions and anchors',
    [anyBlocks, anyActions, anyPassages, anyEditing],
    async (...given) => {
      const project = worked(...given)
      same(facts(await again(project, 'archive')), facts(inspect(project)))
    },
  )
  const sample = grow(sampleProject(), 'person')
  t.deepEqual(facts(await again(sample, 'archive')), facts(inspect(sample)), 'with every type of record')
})

test('a .docx imports back with the same text, suggestions and comments', async (t) => {
  // Of two joined paragraphs, Word may keep the other one's style, so styles are not compared.
  const facts = ({ text, threads }) => ({
    views: ['settled', 'proposed'].map((view) =>
      text('Ebb', view)
        .split(/\\?\n+/)
        .map((each) => each.replace(/^(?:#+|>|-)? */, '').replace(/\s+/g, ' ')),
    ),
    threads: threads
      .map(([, passage, ...rest]) => [...rest, passage?.replace(/\s/g, '') || undefined])
      .sort(),
  })
  await holds(
    t,
    'whether they are accepted or rejected',
    [anyBlocks, anyActions, anyPassages],
    async (blocks, ...rest) => {
      const project = worked([...fromMarkdown('It opens.'), ...blocks], ...rest)
      project.records.push({ ...project.records[0], id: 'chapter2', title: 'Flood', order: 'a1' })
      same(facts(await again(project, 'docx')), facts(inspect(project)))
    },
  )
})

const hostile = '<b>&"\u0001</w:t>'
const story =
  'It *rained* on [the **quay**](https://example.com/a?b=1&c=%202).[^1]\n\n# Dusk\n\n> Still.\n>\n> > Yet.\n\n- Rope\n  1. Hemp\n- Tar\n\n[^1]: See [this](https://example.com/).'
function smallBook() {
  const scenes = [note('scene', 'First', story), note('scene', 'Second', 'Later.')]
  const part = note('folder', 'Part One', '', [
    note('chapter', 'The Quay', '', scenes),
    note('research', 'Knots', 'Bowline.'),
  ])
  const last = {
    ...note('chapter', 'Epilogue'),
    blocks: [{ type: 'paragraph', content: [{ type: 'text', text: hostile }] }],
  }
  return projectOf(
    'Tides <&> "Neaps"',
    note('folder', 'Manuscript', '', [part, last]),
    note('character', 'Ada', 'Keeps the light.'),
  )
}

function wellFormed(t, files) {
  const parts = Object.entries(files).filter(([, content]) => content.startsWith('<?xml'))
  t.doesNotThrow(() =>
    parts.forEach(([, content]) => new SaxesParser({ xmlns: true }).write(content).close()),
  )
}

test('a .docx holds the manuscript, under real heading styles', async (t) => {
  const project = smallBook()
  const first = comment(project.records.find(({ title }) => title === 'The Quay').id, 'Why <here>?\nSay.', {
    resolved: true,
  })
  project.records.push(first, comment(first.note, 'Because.', { replyTo: first.id, author: 'A "B"' }))
  const files = await unzip(await writeExport(project, 'docx'))
  wellFormed(t, files)
  t.deepEqual(files['word/document.xml'].match(/(?<=w:val=")(?:Title|Heading\d)/g), [
    'Title',
    'Heading1',
    'Heading2',
    'Heading3',
    'Heading1',
  ])
  const back = await again(project, 'docx')
  t.deepEqual(
    [back.project.title, ...back.outline],
    [project.title, 'folder: Part One', '  chapter: The Quay', 'chapter: Epilogue'],
  )
  t.equal(back.text('The Quay'), story.replace('> >', '>').replace('\n\n[^1]:', '\n\n* * *\n\nLater.$&'))
  t.equal(readFlow(back.doc('Epilogue')).text, `\n${hostile.replace('\u0001', '\ufffd')}`)
  t.deepEqual(back.threads, [['The Quay', undefined, true, 'Ines: Why <here>?\nSay.', 'A "B": Because.']])
})

test('an EPUB has its container, its contents and a file for each heading', async (t) => {
  const bytes = await writeExport(smallBook(), 'epub')
  t.equal(Buffer.from(bytes).toString('latin1', 30, 58), 'mimetypeapplication/epub+zip')
  const files = await unzip(bytes)
  wellFormed(t, files)
  t.deepEqual(
    files['book/package.opf']
      .match(/(?<=href=")[^"]+/g)
      .map((name) => `book/${name}`)
      .sort(),
    Object.keys(files).slice(3).sort(),
  )
  t.match(
    files['book/nav.xhtml'],
    /Part One<\/a><ol><li><a href="section-2.xhtml">The Quay<\/a><\/li><\/ol><\/li><li>.*Epilogue/,
  )
  const chapter = files['book/section-2.xhtml'].replace(/ (?:dir|role)="[^"]*"|\n/g, '')
  t.match(
    chapter,
    /<h2>The Quay<\/h2><p>It <em>rained<\/em>.*href="#note-1".*<h3>Dusk<\/h3><blockquote><p>Still.<\/p><blockquote>/,
  )
  t.match(
    chapter,
    /<ul><li>Rope<ol><li>Hemp<\/li><\/ol><\/li><li>Tar<\/li><\/ul><hr\/><p>Later.<\/p><aside epub:type="footnote" id="note-1">/,
  )
  t.doesNotMatch(Object.values(files).join(''), /Bowline|Keeps the light/)
})

test('an archive that has been tampered with is refused', async (t) => {
  const project = projectOf('Tides', note('chapter', 'Ebb', 'Out.'))
  const [{ id }] = project.records
  project.records.push(comment(id, 'Why?'))
  const files = await unzip(await writeExport(project, 'archive'))
  const hash = 'a'.repeat(64)
  const tampered = (change) => {
    const [manifest, text, more] = [
      JSON.parse(files['inkwarden.json']),
      JSON.parse(files[`text/${id}.json`]),
      {},
    ]
    change({ manifest, text, more, note: manifest.records[0], remark: manifest.records[1] })
    return imported(
      'x.inkwarden',
      zipOf({
        'inkwarden.json': JSON.stringify(manifest),
        [`text/${id}.json`]: JSON.stringify(text),
        ...more,
      }),
    )
  }
  const cases = [
    [({ manifest }) => (manifest.version = 2), /another version/],
    [({ manifest, note }) => manifest.records.push(note), /two records have one id/],
    [({ note }) => (note.parent = id), /inside itself/],
    [({ note }) => (note.viewpoint = 'nobody00'), /would no longer exist/],
    [({ note }) => (note.order = 'a'), /invalid order key/],
    [({ note }) => (note.admin = true), /admin/],
    [({ remark }) => (remark.replyTo = remark.id), /no thread/],
    [({ remark }) => (remark.anchor = { quote: '', span: { from: 1, to: 99 } }), /beyond the end/],
    [({ text }) => text.shift(), /does not start with a block/],
    [({ text }) => (text[1].marks = { onclick: {} }), /formatting named "onclick"/],
    [({ text }) => (text[0].attrs.style = 'script'), /malformed value for "style"/],
    [({ manifest }) => (manifest.versions = 1), /versions\/1.json is missing/],
    [({ more }) => (more['inkwarden.json'] = '{'), /inkwarden.json is not valid/],
    [
      ({ manifest, more }) => {
        manifest.records.push({
          type: 'asset',
          id: 'picture0',
          origin: 'person',
          trusted: true,
          name: 'a',
          kind: 'image',
          hash,
        })
        more[`assets/${hash}`] = 'other bytes'
      },
      /has been altered/,
    ],
  ]
  for (const [change, message] of cases) {
    t.match(await refusalOf(tampered(change)), new RegExp(`^bad_file .*${message.source}`))
  }
  const linked = await tampered(({ text }) => (text[1].marks = { link: { href: 'javascript:alert(1)' } }))
  t.deepEqual(
    runsOf(readFlow(linked.doc('Ebb')), 1),
    [{ text: 'Out.', format: { attrs: {} } }],
    'a script is no link',
  )
})

test('Markdown keeps typed fields and canon', async (t) => {
  const [ada, scene] = [note('character', 'Ada'), note('scene', 'Ebb', 'Out.')]
  Object.assign(ada, { canon: 'canon' }).fields.age = 40
  Object.assign(scene.fields, { viewpoint: ada.id, date: '1889-03-03' })
  const { story } = await again(projectOf('Tides', scene, ada), 'md')
  const [ebb, keeper] = story.children(null)
  t.deepEqual([ebb.viewpoint, ebb.date, keeper.age, keeper.canon], [keeper.id, '1889-03-03', 40, 'canon'])
})
