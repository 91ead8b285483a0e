import test from 'tape'
import { readFlow } from '#src/text/document.js'
import { finish, preview, recognise } from '#src/transfer/index.js'
import { asEditorReads, pendingIds } from '../text/notes.js'
import { docx, imported, inspect, p, r, refusalOf, style, zipOf } from './packages.js'

const read = (body, parts, corrections) => imported('Tides.docx', docx(body, parts), corrections)
const heading = (text, level = 1) => p(text, style(`Heading${level}`))
const defined = (id, name, inner) => `<w:style w:styleId="${id}"><w:name w:val="${name}"/>${inner}</w:style>`
const item = (list, depth = 0) => `<w:numPr><w:ilvl w:val="${depth}"/><w:numId w:val="${list}"/></w:numPr>`
const list = (id, format, text) =>
  `<w:abstractNum w:abstractNumId="${id}">${[0, 1].map((depth) => `<w:lvl w:ilvl="${depth}"><w:numFmt w:val="${format}"/><w:lvlText w:val="${text}"/></w:lvl>`).join('')}</w:abstractNum>` +
  `<w:num w:numId="${id}"><w:abstractNumId w:val="${id}"/></w:num>`
const field = (instruction, shown) =>
  `<w:r><w:fldChar w:fldCharType="begin"/><w:instrText>${instruction}</w:instrText><w:fldChar w:fldCharType="separate"/></w:r>${shown}`
const endField = '<w:r><w:fldChar w:fldCharType="end"/></w:r>'
const prose = p('The tide came in over the flats, and nobody on the quay had thought to move the boats.')

test('chapters are found however they are marked', async (t) => {
  const two = ['chapter: Chapter 1', 'chapter: Chapter 2']
  const cases = {
    'styles in another language, and one based on them': [
      [p('Ebbe', style('berschrift1')), prose, p('Flut', style('Mein')), prose],
      ['chapter: Ebbe', 'chapter: Flut'],
      {
        styles:
          defined('berschrift1', 'heading 1', '') +
          defined('Mein', 'Meins', '<w:basedOn w:val="berschrift1"/>'),
      },
    ],
    'outline levels': [
      [
        p('Ebb', '<w:outlineLvl w:val="0"/>'),
        p('Body.', '<w:outlineLvl w:val="9"/>'),
        p('Flood', '<w:outlineLvl w:val="0"/>'),
        prose,
      ],
      ['chapter: Ebb', 'chapter: Flood'],
    ],
    'no styles, with page breaks and titles on their own lines': [
      [
        p(`<w:r><w:br w:type="page"/></w:r>${r('Глава ')}${r('первая')}`),
        p(''),
        p('Отлив'),
        prose,
        p(`${r('Глава вторая')}<w:r><w:br/></w:r>${r('Прилив')}`),
        prose,
      ],
      ['chapter: Глава первая: Отлив', 'chapter: Глава вторая: Прилив'],
    ],
    'one heading without the style of the rest': [
      [heading('Chapter 1'), prose, p('Chapter 2'), prose, heading('Slack Water'), prose],
      [...two, 'chapter: Slack Water'],
    ],
    'a styled title over plain headings': [
      [heading('Tides'), p('Chapter 1'), prose, p('Chapter 2'), prose],
      ['note: Front matter', ...two],
    ],
    'parts, and a number over a title': [
      [p('Tides', style('Title')), heading('Part One'), heading('Chapter 1', 2), heading('Ebb', 3), prose],
      ['folder: Part One', '  chapter: Chapter 1: Ebb'],
    ],
    'the Title style on every chapter': [
      [p('Ebb', style('Title')), prose, p('Flood', style('Title')), prose],
      ['chapter: Ebb', 'chapter: Flood'],
    ],
    'automatic numbers': [
      [p('', style('Heading1') + item(1)), prose, p('Flood', style('Heading1') + item(1)), prose],
      ['chapter: Chapter I', 'chapter: Chapter II Flood'],
      { numbering: list(1, 'upperRoman', 'Chapter %1') },
    ],
    'a contents field, and a table that names a chapter': [
      [
        p(field('TOC \\o', r('Chapter 1'))),
        p(r('Chapter 7') + endField),
        p('Chapter 1'),
        `<w:tbl><w:tr><w:tc>${p('Chapter 9')}</w:tc></w:tr></w:tbl>`,
        prose,
        p('Chapter 2'),
        prose,
      ],
      ['note: Front matter', ...two],
    ],
    'titles that only open a page': [
      [
        p('Ebb'),
        prose,
        p(r('A Sign', '<w:b/>')),
        prose,
        p('<w:r><w:br w:type="page"/></w:r>'),
        p('Flood'),
        prose,
      ],
      ['chapter: Ebb', 'chapter: Flood'],
    ],
    'titles that are only bold or centred': [
      [p(r('Ebb', '<w:b/>')), prose, p('Flood', '<w:jc w:val="center"/>'), prose, p(r('The End', '<w:b/>'))],
      ['chapter: Ebb', 'chapter: Flood'],
    ],
    none: [[prose, prose], ['chapter: Tides']],
  }
  for (const [name, [body, outline, parts]] of Object.entries(cases))
    t.deepEqual((await read(body, parts)).outline, outline, name)
})

test('text keeps its marks, links, notes, lists and breaks', async (t) => {
  const box = `<w:txbxContent>${p('In a box.')}</w:txbxContent>`
  const { text, notices } = await read(
    [
      p(
        `<w:r><w:tab/></w:r>${r('It ')}${r('rai', '<w:rStyle w:val="Betont"/>')}${r('ned', '<w:i/>')}${r(' on', '<w:i w:val="0"/><w:rPrChange><w:rPr><w:b/></w:rPr></w:rPrChange>')}${r('.')}<w:r><w:footnoteReference w:id="1"/><w:endnoteReference w:id="1"/></w:r>`,
        '<w:tabs><w:tab w:pos="1"/></w:tabs>',
      ),
      p(r('Dear ') + r('Petrel', '<w:rStyle w:val="Betont"/>'), style('Letter')),
      p(
        `<w:hyperlink r:id="web">${r('one', '<w:u w:val="single"/>')}</w:hyperlink>${r(' ')}${field('HYPERLINK "https://example.com/2"', r('two'))}${endField}<w:hyperlink r:id="bad">${r(' three')}</w:hyperlink>`,
      ),
      p('#'),
      p('Rope', item(1)),
      p('Hemp', item(2, 1)),
      p('Où vas-tu ?', item(3)),
      p('<w:r><w:pict><v:rect o:hr="t"/></w:pict></w:r>'),
      `<w:sdt><w:sdtPr><w:alias w:val="x"/></w:sdtPr><w:sdtContent>${p('Quoted.', style('Quote'))}</w:sdtContent></w:sdt>`,
      p(
        `${r('Beside')}<w:r><mc:AlternateContent><mc:Choice><w:drawing>${box}</w:drawing></mc:Choice><mc:Fallback><w:pict>${box}</w:pict></mc:Fallback></mc:AlternateContent><w:drawing><a:blip/></w:drawing></w:r>${r(' it.')}`,
      ),
      `<w:tbl><w:tr><w:tc>${p('High')}</w:tc><w:tc>${p('06:10')}</w:tc></w:tr></w:tbl>`,
      p('She slept.'),
      p(''),
      p('Morning came.'),
    ],
    {
      styles:
        defined('Betont', 'Emphasis', '<w:rPr><w:i/></w:rPr>') +
        defined('Letter', 'Letter', '<w:rPr><w:i/></w:rPr>'),
      numbering: list(1, 'bullet', '•') + list(2, 'decimal', '%2.') + list(3, 'bullet', '—'),
      footnotes: `<w:footnote w:id="1">${p(r(' Very ') + r('hard', '<w:i/>'))}${p('indeed.')}</w:footnote>`,
      endnotes: `<w:endnote w:id="1">${p('In May.')}</w:endnote>`,
      header: p('Marsh / TIDES'),
      links: { web: 'https://example.com/1', bad: 'javascript:alert(1)' },
    },
  )
  t.deepEqual(text('Tides').split('\n\n'), [
    'It *rained* on.[^1][^2]',
    '*Dear* Petrel',
    '[one](https://example.com/1) [two](https://example.com/2) three',
    '* * *',
    '- Rope\n  1. Hemp',
    '— Où vas-tu ?',
    '* * *',
    '> Quoted.',
    ...['Beside it.', 'In a box.', 'High', '06:10', 'She slept.', '* * *', 'Morning came.'],
    '[^1]: Very *hard* indeed.',
    '[^2]: In May.',
  ])
  t.deepEqual(
    notices.map((notice) => notice.split('.')[0]),
    [
      'Taken as accepted: 1 tracked change of formatting',
      'Flattened: 1 text box',
      'Left out: 1 picture',
      'Flattened: 1 table',
      'Left out: the page header or footer “Marsh / TIDES”',
    ],
  )
})

test('pasted lines are rejoined, and verse is not', async (t) => {
  const lines = [...Array(7).fill('the tide came in over the flats and nobody on the quay had'), 'slept.']
  t.equal((await read(lines.map((line) => p(line)))).text('Tides'), lines.join(' '))
  const verse = lines.map((line) => line.replace('the', 'The'))
  t.equal((await read(verse.map((line) => p(line)))).text('Tides'), verse.join('\n\n'))
})

test('tracked changes arrive as suggestions by their authors', async (t) => {
  const by = (name, author, inner = '') => `<w:${name} w:author="${author}">${inner}</w:${name}>`
  const struck = (text) => `<w:r><w:delText>${text}</w:delText></w:r>`
  const end = (name) => `<w:rPr>${by(name, 'Ines')}</w:rPr>`
  const { text, doc, outline } = await read([
    heading(r('Ebb') + by('ins', 'Ines', r(' Tide'))),
    p(
      r('It was ') +
        by('del', 'Ines', struck('cold')) +
        by('ins', 'Ines', r('bitter') + by('del', 'Tom', struck('ly'))) +
        r('.'),
    ),
    p(by('ins', 'Ines', r('All new.')), end('ins')),
    p(by('moveFrom', 'Ines', r('Moved.')), end('del')),
    p('Split', end('ins')),
    p('ting, and join', end('del')),
    p(r('ing.') + by('moveTo', 'Tom', r(' Moved.'))),
  ])
  t.deepEqual(outline, ['chapter: Ebb'])
  t.equal(text('Ebb'), '# Ebb\n\nIt was cold.\n\nMoved.\n\nSplitting, and join\n\ning.')
  t.equal(
    text('Ebb', 'proposed'),
    '# Ebb Tide\n\nIt was bitter.\n\nAll new.\n\nSplit\n\nting, and joining. Moved.',
  )
  const marks = readFlow(doc('Ebb'))
    .formats.flatMap(({ attrs }) => [attrs.insertion, attrs.deletion])
    .filter(Boolean)
  t.deepEqual(
    [...new Map(marks.map(({ id, by }) => [id, by])).values()],
    ['Ines', 'Ines', 'Tom', 'Ines', 'Ines', 'Ines', 'Tom'],
  )
  const restyled = await read(p('Said.', style('Quote') + by('pPrChange', 'Ines', '<w:pPr/>')))
  t.deepEqual([restyled.text('Tides'), restyled.text('Tides', 'proposed')], ['Said.', '> Said.'])
  t.equal(pendingIds(doc('Ebb')).length, 7, 'as an editor reads them')
})

const commented = (id, inner) =>
  `<w:commentRangeStart w:id="${id}"/>${inner}<w:commentRangeEnd w:id="${id}"/><w:r><w:commentReference w:id="${id}"/></w:r>`
const comment = (id, author, text) =>
  `<w:comment w:id="${id}" w:author="${author}" w:date="2026-03-01T10:00:00Z"><w:p w14:paraId="A${id}">${r(text)}</w:p></w:comment>`
const reviewed = [
  [
    heading(commented(3, r('Ebb'))),
    p(
      `${r('\tIt was ')}${commented(1, commented(2, r('cold')))}${r('. ')}<w:commentRangeStart w:id="4"/>${r('Very.')}`,
    ),
    p('Slack Water'),
    p(`${r('Then')}<w:commentRangeEnd w:id="4"/>${r(' it ')}${commented(6, r('turned'))}`),
    heading('Flood'),
    prose,
  ],
  {
    comments: [
      [2, 'Ada', 'Very.'],
      [1, 'Ines', 'How cold?'],
      [3, 'Ines', 'Good title.'],
      [4, 'Ines', 'Cut?'],
      [5, 'Tom', 'Adrift.'],
      [6, 'Tom', 'Yes.'],
    ]
      .map((each) => comment(...each))
      .join(''),
    commentsExtended:
      '<w15:commentEx w15:paraId="A1" w15:done="1"/><w15:commentEx w15:paraId="A2" w15:paraIdParent="A1"/>',
  },
]

test('comments arrive as threads on their passages', async (t) => {
  const { threads, doc } = await read(...reviewed)
  t.deepEqual(threads, [
    ['Ebb', undefined, false, 'Ines: Good title.'],
    ['Ebb', undefined, false, 'Tom: Adrift.'],
    ['Ebb', 'Very.\nSlack Water\nThen', false, 'Ines: Cut?'],
    ['Ebb', 'cold', true, 'Ines: How cold?', 'Ada: Very.'],
    ['Ebb', 'turned', false, 'Tom: Yes.'],
  ])
  t.equal(asEditorReads(doc('Ebb')).textContent, 'It was cold. Very.Slack WaterThen it turned')
  const long = await read([p(commented(1, r('Ebb.')))], {
    comments: comment(1, 'Ines', 'word '.repeat(3_000)),
  })
  t.equal(long.threads[0].join(' ').match(/word/g).length, 3_000, 'a long one goes on in a reply')
})

test('a corrected split keeps every word, and comments follow their text', async (t) => {
  const row = (title, kind, depth, note, paragraph) => ({ title, kind, depth, note, paragraph })
  const outline = [row('Low Water', 'chapter', 0, 0), row('Slack Water', 'scene', 1, 0, 1)]
  const book = await read(...reviewed, { title: 'Neaps', outline })
  t.deepEqual([book.project.title, ...book.outline], ['Neaps', 'chapter: Low Water', '  scene: Slack Water'])
  t.match(book.text('Slack Water'), /^Then it turned\n\n# Flood\n\nThe tide/, 'a merged heading becomes text')
  t.deepEqual(
    book.threads.filter(([, passage]) => passage).map(([note, passage]) => [note, passage]),
    [
      ['Low Water', 'Very.'],
      ['Low Water', 'cold'],
      ['Slack Water', 'turned'],
    ],
  )
  for (const wrong of [
    [row('A', 'chapter', 0, 1)],
    [outline[0], row('B', 'chapter', 0, 0, 9)],
    [...outline, outline[1]],
  ])
    t.match(await refusalOf(read(...reviewed, { outline: wrong })), /does not fit the file/)

  const vault = await recognise(
    Object.entries({ 'a.md': 'See [[c]].', 'b.md': '---\ntags: sea\n---\nB', 'c.md': 'C', 'd.md': 'D' }).map(
      ([path, text]) => ({ path, bytes: Buffer.from(text) }),
    ),
  )
  t.deepEqual(
    preview(vault).notes.map(({ mergeable }) => mergeable),
    [true, false, false, true],
  )
  t.throws(() => finish(vault, { outline: [row('a', 'note', 0, 0)] }), /“b” has fields or links/)
})

test('a zip is read as its folder, and several documents as chapters', async (t) => {
  const vault = await imported(
    'x.zip',
    zipOf({
      'Sea/Characters/Zoe\u0308.md': 'Sails.',
      'Sea/10 Flood.md': '[[Zoë]]',
      'Sea/2 Ebb.md': 'Out.',
      'Sea/map.png': 'x',
      '__MACOSX/Sea/._a.md': 'x',
      'Sea/.obsidian/a.md': 'x',
    }),
  )
  t.deepEqual(
    [vault.project.title, ...vault.outline, ...vault.notices],
    [
      'Sea',
      'chapter: 2 Ebb',
      'chapter: 10 Flood',
      'folder: Characters',
      '  character: Zoë',
      'Left out: map.png, which is not text, Markdown or .docx.',
    ],
  )
  t.deepEqual((await imported('x.zip', zipOf({ 'Tides.docx': await docx(...reviewed) }))).outline, [
    'chapter: Ebb',
    'chapter: Flood',
  ])
  const files = [
    { path: 'b.docx', bytes: await docx(prose) },
    { path: 'a.docx', bytes: await docx(...reviewed) },
    { path: '~$a.docx', bytes: Buffer.from('lock') },
  ]
  const several = inspect(finish(await recognise(files)).project)
  t.deepEqual([several.outline, several.threads.length], [['chapter: Ebb', 'chapter: b'], 5])
})

test('what cannot be imported is refused with its cause', async (t) => {
  const sound = Buffer.from(await zipOf({ 'a.md': 'a'.repeat(5_000), 'b.md': 'b' }))
  const word = Buffer.from(await docx(prose))
  /** Changes a field of one file's entry in a zip's directory. */
  const altered = (zip, name, change) => {
    const copy = Buffer.from(zip)
    change(copy.subarray(copy.lastIndexOf(name) - 46))
    return copy
  }
  const sized = (size) => (entry) => entry.writeUInt32LE(size, 24)
  const compound = Buffer.from('d0cf11e0a1b11ae1', 'hex')
  const cases = [
    ['a.docx', word.subarray(0, word.length / 2), 'bad_file', /a\.docx is damaged/],
    ['a.docx', '', 'bad_file', /is empty/],
    ['a.docx', docx(p('')), 'bad_file', /is empty/],
    ['a.docx', docx('<w:p>'), 'bad_file', /not sound XML/],
    ['a.docx', docx('<w:p>&bomb;</w:p>'), 'bad_file', /not sound XML/],
    ['a.docx', docx(`${'<w:sdt>'.repeat(300)}${'</w:sdt>'.repeat(300)}`), 'bad_file', /nested over 200 deep/],
    ['a.docx', docx([prose, '<w:altChunk r:id="x"/>']), 'bad_file', /holds other documents/],
    ['a.docx', compound, 'bad_file', /old \.doc format/],
    ['a.docx', Buffer.concat([compound, Buffer.from('EncryptedPackage', 'utf16le')]), 'bad_file', /password/],
    ['a.txt', '%PDF-1.7', 'bad_file', /is a PDF/],
    ['a.odt', zipOf({ mimetype: 'x', 'a.txt': 'x' }), 'bad_file', /OpenDocument/],
    ['a.zip', zipOf({ 'A.scriv/A.scrivx': 'x', 'A.scriv/synopsis.txt': 'x' }), 'bad_file', /Scrivener/],
    ['a.zip', altered(sound, 'a.md', (entry) => (entry[8] |= 1)), 'bad_file', /password/],
    ['a.zip', altered(sound, 'a.md', (entry) => (entry[16] ^= 1)), 'bad_file', /a\.md cannot be unpacked/],
    ['a.zip', altered(sound, 'a.md', sized(10)), 'bad_file', /a\.md cannot be unpacked/],
    ['a.zip', altered(sound, 'a.md', sized(2 ** 24)), 'too_large', /over 200 times its size/],
    ['a.zip', altered(sound, 'a.md', sized(2 ** 30)), 'too_large', /more than 20 MB/],
    [
      'a.docx',
      altered(word, 'word/document2.xml', sized(2 ** 30)),
      'too_large',
      /unpacks to more than 100 MB/,
    ],
  ]
  for (const [name, bytes, code, message] of cases) {
    t.match(await refusalOf(imported(name, bytes)), new RegExp(`^${code} .*${message.source}`))
  }
})
