import { briefTitle, limits, newId, NoteFields, noteKinds } from '@inkwarden/protocol'
import fc from 'fast-check'
import test from 'tape'
import { plainText } from '#src/text/index.js'
import { fromMarkdown, toMarkdown } from '#src/text/markdown.js'
import { exportMarkdown, sampleProject } from '#src/transfer/index.js'
import { everyNote, importFile, noteTitled } from './manuscript.js'

const note = (kind, title, text = '', children = [], more = {}) => ({
  id: newId(),
  fields: { kind, title, ...more },
  blocks: fromMarkdown(text),
  children,
})

/** Each note's fields and text, with links by title. The order is the export's, so it is left out. */
function contentOf({ notes }) {
  const titles = new Map(everyNote(notes).map(({ id, fields }) => [id, fields.title]))
  const spell = ({ fields: { kind, title, synopsis, tags, properties }, blocks }) =>
    JSON.stringify([
      kind,
      title,
      synopsis,
      tags,
      properties,
      toMarkdown(blocks, { titleOf: (id) => titles.get(id) }),
    ])
  return everyNote(notes).map(spell).sort()
}

test('an ordinary book exports as plain headings and text', (t) => {
  const part = note('folder', 'Part One', '', [
    note('chapter', 'The Quay', 'It *rained*.[^a]\n\n# Dusk\n\nStill.\n\n[^a]: Hard.', [], {
      synopsis: '',
      tags: [],
    }),
    note('chapter', 'The Ferry', '1\\. Gone.[^a]\n\n[^a]: Late.'),
  ])
  t.deepEqual(
    exportMarkdown({ title: 'Tides', notes: [note('note', 'Preface', 'Why.'), part] }).split('\n\n'),
    [
      ...[
        '# Tides',
        '## Preface',
        'Why.',
        '## Part One',
        '### The Quay',
        'It *rained*.[^1]',
        '#### Dusk',
        'Still.',
      ],
      ...['### The Ferry', '1\\. Gone.[^2]', '[^1]: Hard.', '[^2]: Late.\n'],
    ],
  )
  t.end()
})

test('other notes follow the manuscript, with their fields in a comment', (t) => {
  const notes = [
    note('character', 'Ada', 'Tall.', [], { synopsis: 'A --> B', aliases: ['the Widow'] }),
    note('chapter', 'One', 'Text.', [note('research', 'Ferries', 'Slow.')]),
    note('chapter', 'Two', 'More.'),
  ]
  t.deepEqual(exportMarkdown({ title: 'Tides', notes }).split('\n\n'), [
    ...['# Tides', '## One', 'Text.', '## Two', 'More.'],
    '<!-- {"kind":"character","synopsis":"A \\u002d-\\u003e B","aliases":["the Widow"]} -->',
    ...['## Ada', 'Tall.', '<!-- {"kind":"research"} -->', '## Ferries', 'Slow.\n'],
  ])
  t.end()
})

test('importing an export gives the same notes, fields and text', async (t) => {
  const title = fc.constantFrom(
    'Chapter 1',
    'Part One',
    'Preface',
    'Contents',
    'Front matter',
    'The *Quay* #',
    '7',
    'Ada',
  )
  const text = fc.constantFrom(
    '',
    'It rained.',
    '# Chapter 2\n\nOne.\n\n### Deep',
    'Chapter 1\n\nA.\n\nChapter 2\n\nB.',
    '\\<!-- {"kind":"scene"} -->\n\n# A',
  )
  const more = fc.constantFrom(
    {},
    {},
    { synopsis: 'Two\nlines, `a` *b* --> [[Ada]]', tags: ['a'], properties: { b: 'c' } },
  )
  const kind = fc.constantFrom('chapter', 'chapter', 'folder', ...noteKinds)
  const notes = (depth) =>
    depth === 0
      ? fc.constant([])
      : fc.array(
          fc.tuple(kind, title, text, notes(depth - 1), more).map((parts) => note(...parts)),
          { maxLength: depth > 4 ? 2 : 1 },
        )
  const property = fc.asyncProperty(title, notes(7), async (name, tree) => {
    const { seed } = await importFile('export.md', exportMarkdown({ title: name, notes: tree }))
    const [before, after] = [contentOf({ notes: tree }), contentOf(seed)].map((each) => each.join('\n'))
    if (seed.title !== name || before !== after) throw new Error(`${seed.title}\n${before}\n\n${after}`)
  })
  const { counterexample, errorInstance } = await fc.check(property, { seed: 1, numRuns: 300 })
  t.equal(counterexample, null, errorInstance?.message)
})

test('the sample is a whole project, and survives an export', async (t) => {
  const sample = sampleProject()
  const notes = everyNote(sample.notes)
  const count = (kind) => notes.filter(({ fields }) => fields.kind === kind).length
  t.deepEqual(['chapter', 'scene', 'character', 'location', 'prop'].map(count), [5, 10, 6, 6, 2])
  t.ok(notes.every(({ fields }) => NoteFields.partial().safeParse(fields).success))
  t.equal(new Set(notes.map(({ fields }) => fields.title)).size, notes.length, 'titles are unique')
  t.ok(sample.notes.includes(noteTitled(sample, briefTitle)))
  t.ok(plainText(noteTitled(sample, briefTitle).blocks).length < limits.brief)
  t.deepEqual(
    notes.flatMap(({ blocks }) => plainText(blocks).match(/\[\[.*|["'*_]/g) ?? []),
    [],
    'no stray syntax',
  )
  t.notEqual(sampleProject().notes[0].id, sample.notes[0].id)
  t.deepEqual(contentOf((await importFile('export.md', exportMarkdown(sample))).seed), contentOf(sample))
})
