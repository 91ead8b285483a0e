import { NoteFields } from '@inkwarden/protocol'
import test from 'tape'
import { exportMarkdown } from '#src/transfer/index.js'
import {
  everyNote,
  importFile,
  importFiles,
  lostFrom,
  noteTitled,
  outlineOf,
  paragraphsOf,
} from './manuscript.js'

const linksOf = (note) =>
  note.blocks.flatMap(({ content = [] }) =>
    content.flatMap(({ marks = [] }) => marks.flatMap(({ attrs }) => attrs?.note ?? [])),
  )

test('the chapters of a Markdown file are found at whatever level they are', async (t) => {
  const cases = [
    ['# The Quay\n\nOne.\n\n# The Ferry\n\nTwo.', 'book', ['chapter: The Quay', 'chapter: The Ferry']],
    [
      '# Tides\n\n## Quay\n\nOne.\n\n### Dusk\n\nTwo.\n\n## Ferry\n\nThree.',
      'Tides',
      ['chapter: Quay', 'chapter: Ferry'],
    ],
    [
      '# Tides\n\n# Chapter 1\n\nOne.\n\n## Chapter 2\n\nTwo.',
      'Tides',
      ['chapter: Chapter 1', 'chapter: Chapter 2'],
    ],
    ['Chapter 1\n=========\n\nOne.\n\n## Dusk\n\nTwo.', 'book', ['chapter: Chapter 1']],
    [
      '# Tides\n\nby Ada\n\n## Preface\n\nWhy.\n\n## Part One\n\n### Quay\n\nOne.\n\n## Epilogue\n\nTwo.\n\n## Notes\n\nSo.',
      'Tides',
      [
        'note: Front matter',
        'note: Preface',
        'folder: Part One',
        '  chapter: Quay',
        'chapter: Epilogue',
        'note: Notes',
      ],
    ],
    ['# Part 1\n\n# Chapter 1\n\nOne.', 'book', ['folder: Part 1', '  chapter: Chapter 1']],
    ['**Chapter 1**\n\nOne.\n\n**Chapter 2**\n\nTwo.', 'book', ['chapter: Chapter 1', 'chapter: Chapter 2']],
    ['# The Quay\n\nA short story.', 'The Quay', ['chapter: The Quay']],
    ['Only prose.', 'book', ['chapter: book']],
  ]
  for (const [source, title, outline] of cases) {
    const { seed } = await importFile('book.md', source)
    t.deepEqual([seed.title, outlineOf(seed.notes), lostFrom(source, seed)], [title, outline, ''], source)
  }
})

test('a file keeps its front matter, footnotes and links across chapters', async (t) => {
  const source =
    '---\ntitle: Tides\nauthor: Ada\n---\n# Quay\n\nSee [[Ferry]].[^a]\n\n# Ferry[^b]\n\nTwo.\n\n[^a]: First.\n[^b]: Second.'
  const { seed, chapters } = await importFile('book.md', source)
  const [front, quay, ferry] = seed.notes
  t.deepEqual([seed.title, chapters, front.fields.properties], ['Tides', 2, { author: 'Ada' }])
  t.deepEqual(linksOf(quay), [ferry.id])
  t.deepEqual(quay.blocks[0].content.at(-1).attrs, { text: 'First.' })
  t.deepEqual(ferry.blocks[0].content.at(-1).attrs, { text: 'Second.' }, 'a title cannot hold a footnote')
})

test('a folder becomes a binder', async (t) => {
  const { seed, chapters, notices } = await importFiles(
    {
      'Tides/Characters/ada.md': [
        '---',
        'title: Ada Marsh',
        'aliases: [the Widow]',
        'tags: keeper, widow',
        'status: canon',
        'code: 007',
        'kin:\n  - name: Tom\n    is: son',
        '---',
        '# Ada Marsh\n\nKeeps the light.',
      ].join('\n'),
      'Tides/Mill.md': '---\ntype: place\nstatus: Final\nsummary: A ruin.\n---\n',
      'Tides/Manuscript/10 Storm.md':
        '# The Storm\n\n[[ada]], [[Ada Marsh#Youth|she]], [[the widow]], [[Characters/ada]], [[Nobody]]',
      'Tides/Manuscript/2 Calm.txt': 'It was _calm_.',
      'Tides/Manuscript/11 Dawn/index.md': '---\nkind: chapter\n---\n',
      'Tides/Manuscript/11 Dawn/Quay.md': 'One.',
      'Tides/.obsidian/notes.md': 'Settings.',
      'Tides/pictures/map.png': 'x',
    },
    'Tides',
  )
  t.deepEqual(outlineOf(seed.notes), [
    ...['folder: Characters', '  character: Ada Marsh', 'folder: Manuscript', '  chapter: 2 Calm'],
    ...['  chapter: The Storm', '  chapter: 11 Dawn', '    scene: Quay', 'location: Mill'],
  ])
  t.deepEqual(
    [seed.title, chapters, notices],
    ['Tides', 3, ['Left out: pictures/map.png, which is not text, Markdown or .docx.']],
  )
  const ada = noteTitled(seed, 'Ada Marsh')
  t.deepEqual(ada.fields, {
    kind: 'character',
    title: 'Ada Marsh',
    aliases: ['the Widow'],
    tags: ['keeper', 'widow'],
    properties: { status: 'canon', code: '007', kin: 'name: Tom, is: son' },
  })
  t.deepEqual(paragraphsOf(ada), ['Keeps the light.'])
  t.deepEqual(noteTitled(seed, 'Mill').fields, {
    kind: 'location',
    title: 'Mill',
    status: 'final',
    synopsis: 'A ruin.',
  })
  t.deepEqual(linksOf(noteTitled(seed, 'The Storm')), Array(4).fill(ada.id))
  t.match(paragraphsOf(noteTitled(seed, 'The Storm'))[0], /\[\[Nobody\]\]$/)
})

test('front matter that no field can hold stays in the text', async (t) => {
  const { seed } = await importFiles(
    {
      'v/broken.md': '---\nname: [Ada\n---\nText.',
      'v/comment.md': '---\nroom: Number #9 upstairs\n---\nText.',
      'v/long.md': `---\ntitle: ${'word '.repeat(50)}last\nsummary: ${'long '.repeat(3000)}end\n---\nText.`,
    },
    'v',
  )
  const [broken, comment, long] = seed.notes.map((note) => paragraphsOf(note).join(' '))
  t.match(broken, /name: \[Ada.*Text\./)
  t.equal(comment, '9 upstairs Text.')
  t.match(long, /word last summary: long .* end Text\.$/)
  t.ok(everyNote(seed.notes).every(({ fields }) => NoteFields.partial().safeParse(fields).success))
})

test('what cannot be imported is refused, with the reason', async (t) => {
  const picture = Buffer.from([0x89, 0x50, 0x4e, 0x47, 13, 10, 26, 10, ...Array(200).keys()])
  const cases = [
    [{ 'a.txt': '' }, 'a.txt', 'bad_file', /a\.txt is empty/],
    [{ 'a.md': '\ufeff \n\n' }, 'a.md', 'bad_file', /a\.md is empty/],
    [{ 'a.txt': picture }, 'a.txt', 'bad_file', /a\.txt is not text/],
    [{ 'v/a.md': 'Text.', 'v/b.md': picture }, 'v', 'bad_file', /b\.md is not text/],
    [{ 'a.docx': 'PK' }, 'a.docx', 'bad_file', /a\.docx is damaged/],
    [{ 'v/a.png': picture }, 'v', 'bad_file', /holds no \.md, \.txt or \.docx files/],
    [{}, 'missing.txt', 'bad_file', /no such file/],
    [{ 'a.txt': Buffer.alloc(21 * 2 ** 20, 'a') }, 'a.txt', 'too_large', /more than 20 MB/],
    [{ 'a.txt': 'a\n'.repeat(500_001) }, 'a.txt', 'too_large', /over 500000 lines/],
    [{ 'a.md': '# A\n\n'.repeat(10_001) }, 'a.md', 'too_large', /over 10000 notes/],
  ]
  for (const [files, path, code, message] of cases) {
    const error = await importFiles(files, path).catch((thrown) => thrown)
    t.equal(error.code, code, path)
    t.match(error.message, message)
  }
})

test('the anchor that Google Docs or Pandoc puts after a heading is no part of its title', async (t) => {
  const text = '# **Rain** {#chapter-1:-rain}\n\nOne.\n\n# Sun {#sun .unnumbered}\n\nTwo {#2}'
  const { seed } = await importFile('book.md', text)
  t.deepEqual(outlineOf(seed.notes), ['chapter: Rain', 'chapter: Sun'])
  t.deepEqual(paragraphsOf(noteTitled(seed, 'Sun')), ['Two {#2}'])
  const named = await importFile('book.md', '# Rain \\{#1}\n\nOne.\n\n# Sun\n\nTwo.')
  const again = await importFile('book.md', exportMarkdown(named.seed))
  t.equal(again.seed.notes[0].fields.title, 'Rain {#1}', 'a title’s own braces survive an export')
})
