import fc from 'fast-check'
import iconv from 'iconv-lite'
import test from 'tape'
import { importFile, lostFrom, noteTitled, outlineOf, paragraphsOf } from './manuscript.js'
import { fuzzing } from '../../../../test/support/fuzz.js'

const prose = 'The ferry left at six, and nobody on the quay saw who was aboard.'
const book = (headings, body = prose) => headings.map((heading) => `${heading}\n\n${body}\n`).join('\n')
const chapters = (titles) => titles.map((title) => `chapter: ${title}`)

/** Imports `source`, and checks its outline and that no word was lost. */
async function splits(t, source, expected, message = expected.join(' | ')) {
  const { seed } = await importFile('book.txt', source)
  t.deepEqual(
    { outline: outlineOf(seed.notes), lost: lostFrom(source, seed) },
    { outline: expected, lost: '' },
    message,
  )
  return seed
}

test('chapters are found however books spell them', async (t) => {
  for (const headings of [
    ['Chapter 1', 'Chapter 2'],
    ['CHAPTER I.', 'CHAPTER XIV.'],
    ['Chapter 1. The Quay', 'Chapter 2: What the Ferryman Said', 'Chapter 3 — Who?', 'Chapter 4 The End'],
    ['Prologue', 'Chapter One', 'Chapter Twenty-Two', 'Chapter the Last', 'Epilogue'],
    ['STAVE I: A KNOCK', 'STAVE II: A VOICE'],
    ['CHAPITRE PREMIER', 'Chapitre vingt et unième', 'Épilogue'],
    ['Erstes Kapitel', '2. Kapitel', 'Kapitel 3', 'Einundzwanzigstes Kapitel'],
    ['Capítulo primero. Que trata del barco', 'Capítulo II', 'Capitolo terzo'],
    ['Глава 1', 'ГЛАВА ВТОРАЯ', 'Глава двадцать первая', 'Эпилог'],
    ['Hoofdstuk 1', 'Rozdział drugi', 'Första kapitlet', '4. fejezet', 'ΚΕΦΑΛΑΙΟ 5'],
    ['楔子', '第一章 大雨', '第十二章', '第13回 等船', '第１４話'],
    ['제1장', '제 2 장 나루터'],
    ['1', '2', '3'],
    ['I.', 'II.', 'III.'],
    ['ONE', 'TWO', 'THREE'],
    ['Un', 'Deux'],
    ['一', '二'],
    ['1. The Quay', '2. The Ferry'],
    ['I. A KNOCK AT THE DOOR', 'II. THE FERRY'],
  ]) {
    await splits(t, book(headings), chapters(headings))
  }
  await splits(t, book(['*** Chapter 1 ***', 'Chapter 2\n=========']), chapters(['Chapter 1', 'Chapter 2']))
  await splits(t, book(['THE QUAY', 'THE FERRY'], `${prose} `.repeat(4)), chapters(['THE QUAY', 'THE FERRY']))
})

test('a title on the next line joins its heading, but an opening line does not', async (t) => {
  const joined = chapters(['CHAPTER I. The Quay', 'CHAPTER II: THE FERRY.'])
  await splits(t, book(['CHAPTER I.\nThe Quay', 'CHAPTER II\n\nTHE FERRY.']), joined)
  await splits(
    t,
    book(['Chapter 1\n\nIt rained.', 'Chapter 2\n\n“Who?”']),
    chapters(['Chapter 1', 'Chapter 2']),
  )
})

test('the first half of a sentence is not a title', async (t) => {
  await splits(t, 'Chapter 1\n\nThe ferry left\n\nat six.', ['chapter: Chapter 1'])
})

test('prose that begins like a heading is prose', async (t) => {
  for (const line of [
    'Chapter 3 was the one she could not bear to read.',
    'Chapter and verse, he said.',
    'Part two of the plan failed.',
    'Part one: they would wait until the tide had turned.',
    'Book two tickets, would you?',
    'I. That was all the note said about anybody.',
    'Notes',
    '7',
    '第三章是她最不想读的那一章。',
    'She had read as far as the middle of the second volume, and stopped at\nChapter 9. Nobody had ever been able to make her go any further than\nthat.',
  ]) {
    await splits(t, book(['Chapter 1', line, 'Chapter 2']), chapters(['Chapter 1', 'Chapter 2']), line)
  }
  await splits(t, `${prose}\n\n1. Eggs\n2. Milk\n3. Tea\n\n${prose}`, ['chapter: book'], 'a numbered list')
  await splits(t, `${prose}\n\nOne.\n\nTwo.\n\nThree.\n\n${prose}`, ['chapter: book'], 'counting aloud')
  await splits(
    t,
    book(['Chapter 1\n\n1', '2', 'Chapter 2\n\n1']),
    chapters(['Chapter 1', 'Chapter 2']),
    'sections',
  )
})

test('parts hold their chapters, and a chapter whose title repeats gets a name of its own', async (t) => {
  const source = book(['BOOK ONE: 1805\n\nCHAPTER I', 'CHAPTER II', 'FIRST EPILOGUE\n\nCHAPTER I'])
  const seed = await splits(t, source, [
    'folder: BOOK ONE: 1805',
    '  chapter: CHAPTER I',
    '  chapter: CHAPTER II',
    'folder: FIRST EPILOGUE',
    '  chapter: CHAPTER I',
  ])
  t.deepEqual(
    seed.notes.flatMap(({ children }) => children.map(({ fields }) => fields.aliases)),
    [['BOOK ONE, CHAPTER I'], undefined, ['FIRST EPILOGUE, CHAPTER I']],
  )
  await splits(t, book(['Première partie\n\nI', 'II', 'Deuxième partie\n\nI', 'Épilogue']), [
    'folder: Première partie',
    '  chapter: I',
    '  chapter: II',
    'folder: Deuxième partie',
    '  chapter: I',
    'chapter: Épilogue',
  ])
  await splits(t, book(['Part One', 'Part Two']), chapters(['Part One', 'Part Two']))
})

test('a contents list is not chapters', async (t) => {
  const headings = ['Chapter 1', 'Chapter 2', 'Chapter 3']
  const story = book(headings, `${prose} `.repeat(5))
  const listed = ['note: Contents', ...chapters(headings)]
  await splits(t, `Contents\n\nChapter 1 ..... 5\nChapter 2 ..... 9\nChapter 3 ..... 14\n\n${story}`, listed)
  await splits(t, `Contents\n\n${book(headings, 'In which it rains.')}\n${story}`, listed, 'with summaries')
  await splits(t, `Contents\n\nI. Rain\nII. Wind\nIII. Sun\n\n${story}`, listed, 'spelled another way')
  await splits(t, `${headings.join('\n')}\n\n${prose}\n\n${story}`, [
    'note: Front matter',
    ...chapters(headings),
  ])
  await splits(t, `${story}\nContents\n\n${headings.join('\n')}`, [...chapters(headings), 'note: Contents'])
  await splits(t, `Contents\n\nPart 1\nI\nII\nPart 2\nI\n\n${book(['Part 1\n\nI', 'II', 'Part 2\n\nI'])}`, [
    'note: Contents',
    ...['folder: Part 1', '  chapter: I', '  chapter: II', 'folder: Part 2', '  chapter: I'],
  ])
  await splits(
    t,
    `${story}\nChapter 4\n\nChapter 5\n`,
    chapters([...headings, 'Chapter 4', 'Chapter 5']),
    'unwritten',
  )
})

test('contents lists and sections together, as printed books have them', async (t) => {
  const long = `${prose} `.repeat(12)
  const tales = ['I. A KNOCK AT THE DOOR', 'II. THE FERRY', 'III. THE QUAY']
  const sections = book([`${tales[0]}\n\nI.`, 'II.', tales[1], tales[2]], long)
  const list = '  I.   A Knock at the Door\n  II.  The Ferry\n  III. The Quay'
  await splits(t, `Contents\n\n${list}\n\n${sections}`, ['note: Contents', ...chapters(tales)])
  const worded = 'Chapter I  A Knock\nChapter II  The Ferry\nChapter III  The Quay'
  await splits(t, `Contents\n\n${worded}\n\n${sections}`, ['note: Contents', ...chapters(tales)])

  const mixed = ['Letter 1', 'Letter 2', 'Chapter 1', 'Chapter 2', 'Epilogue']
  await splits(t, `CONTENTS\n\n${mixed.join('\n')}\n\n${book(mixed, long)}`, [
    'note: CONTENTS',
    ...chapters(mixed),
  ])

  const volumes = [
    'VOLUME I',
    'BOOK FIRST—RAIN',
    'CHAPTER I—A',
    'CHAPTER II—B',
    'VOLUME II',
    'BOOK FIRST—SUN',
    'CHAPTER I—C',
  ]
  const story = volumes.map((line) => (line.startsWith('CHAPTER') ? `${line}\n\n${long}` : line)).join('\n\n')
  await splits(t, `Contents\n\n${volumes.join('\n')}\n\n${story}`, [
    'note: Contents',
    ...[
      'folder: VOLUME I',
      '  folder: BOOK FIRST—RAIN',
      '    chapter: CHAPTER I—A',
      '    chapter: CHAPTER II—B',
    ],
    ...['folder: VOLUME II', '  folder: BOOK FIRST—SUN', '    chapter: CHAPTER I—C'],
  ])
})

test('front and back matter are kept, as notes', async (t) => {
  const licence = '*** END OF THE PROJECT GUTENBERG EBOOK ***\n\nPart 1. Terms'
  const source = `Title: The Ferry\n\n${book(['Preface', 'Chapter 1', 'Acknowledgements', licence])}`
  const seed = await splits(t, source, [
    ...['note: Front matter', 'note: Preface', 'chapter: Chapter 1'],
    ...['note: Acknowledgements', 'note: Back matter'],
  ])
  t.equal(seed.title, 'The Ferry')
})

test('an over-long heading loses no word', async (t) => {
  const heading = `Chapter 1. In which ${'a great many things befall our hero and '.repeat(7)}he sleeps`
  for (const source of [heading, heading.replace(/(.{50,70}) /g, '$1\n')]) {
    const [first] = (await importFile('book.txt', book([source, 'Chapter 2']))).seed.notes
    t.match(first.fields.title, /^Chapter 1\. In which a great .{0,60}…$/)
    t.deepEqual(paragraphsOf(first), [heading, prose])
  }
})

test('paragraphs come out the same however the lines were laid out', async (t) => {
  const paragraphs = [
    `${prose} The lamps had not been lit, and the water under the steps was as black as a boot.`,
    '“Who goes there?”',
    `She did not answer him. ${prose} It was a well-known habit of hers, and it had served her for years.`,
  ]
  const wrapped = paragraphs.map((each) => each.replace(/(?=.{69})(.{1,68}) /g, '$1\n'))
  for (const [layout, text] of Object.entries({
    'blank lines': paragraphs.join('\n\n'),
    'a paragraph a line': paragraphs.join('\n'),
    'indented lines': paragraphs.map((each) => `\t${each}`).join('\r\n'),
    wrapped: wrapped.join('\n\n'),
    'wrapped, with stray spaces': wrapped.map((each) => each.replaceAll('\n', '\n ')).join('\n\n'),
    'wrapped, with CR': wrapped.join('\n\n').replaceAll('\n', '\r'),
    'wrapped and indented': wrapped.map((each) => `    ${each}`).join('\n'),
    'wrapped, with no gaps': wrapped.join('\n'),
  })) {
    const { seed } = await importFile('book.txt', `Chapter 1\n${text}\nChapter 2\n${text}`)
    t.deepEqual(seed.notes.map(paragraphsOf), [paragraphs, paragraphs], layout)
  }
})

test('italics, scene breaks and verse survive, and nothing else is markup', async (t) => {
  const literal = '# 1 <b>f**k</b> [a](https://example.com) snake_case_name 2 * 3 ____'
  const source = `Chapter 1\n\nIt was _not at\nall_ *so*.\n\n  * * *\n\nSalt on the sill,\nWind on the hill\n\n${literal}`
  const chapter = noteTitled((await importFile('book.txt', source)).seed, 'Chapter 1')
  t.deepEqual(paragraphsOf(chapter), [
    'It was not at all so.',
    '⁂',
    'Salt on the sill,\nWind on the hill',
    literal,
  ])
  t.deepEqual(
    chapter.blocks[0].content.filter(({ marks }) => marks?.[0].type === 'italic').map(({ text }) => text),
    ['not at all', 'so'],
  )
})

test('text is read in whatever encoding it was saved in', async (t) => {
  const french =
    'Le bac était déjà parti, et personne sur le quai n’avait vu la sœur du passeur à côté de lui.'
  const russian = 'Паром ушёл в шесть часов, и никто на пристани не видел, кто был на борту этой ночью.'
  const chinese = '那天晚上下着大雨，她一个人走到码头去等最后一班船，可是船已经开走了。'
  const japanese = 'その夜は大雨で、彼女はひとりで港まで歩いて、最後の船を待っていました。'
  for (const [encoding, heading, text, addBOM] of [
    ['utf8', 'Chapitre 1', french, true],
    ['utf16le', 'Chapitre 1', french, true],
    ['utf16be', 'Chapitre 1', french, false],
    ['windows-1252', 'Chapitre 1', french],
    ['windows-1251', 'Глава 1', russian],
    ['koi8-r', 'Глава 1', russian],
    ['gb18030', '第一章', chinese],
    ['shift_jis', '第一章', japanese],
    ['utf8', 'Chapter 1', `${`${prose} `.repeat(5000)}Café.`],
  ]) {
    const { seed } = await importFile(
      'book.txt',
      iconv.encode(`${heading}\r\n\r\n${text}`, encoding, { addBOM }),
    )
    t.ok(paragraphsOf(noteTitled(seed, heading))[0] === text, encoding)
  }
})

test('a UTF-8 file with a line pasted in another encoding is refused, not garbled', async (t) => {
  for (const text of ['“Wait,” she said.', 'It’s late — go.']) {
    const start = Buffer.from(`${prose} ${text}\n`.repeat(40))
    const mixed = Buffer.concat([start, iconv.encode('It’s gone.', 'windows-1252')])
    const { code, message } = await importFile('book.txt', mixed).catch((error) => error)
    t.deepEqual([code, message], ['bad_file', 'book.txt is UTF-8, but line 41 is in another encoding.'])
  }
})

test('whatever the lines, every word is kept in order', async (t) => {
  const line = fc.constantFrom(
    ...['', '', '', prose, prose.slice(0, 50), '  indented _text_', 'A Title', 'THE QUAY', '* * *', '====='],
    ...['Chapter 1', 'Chapter 2', 'Chapter 3. Rain', 'Part One', 'Book 2', 'I', 'II', '1.', '2.', '第一章'],
    ...[
      'Contents',
      'Preface',
      'Prologue',
      'Epilogue',
      'End of Project Gutenberg',
      'START OF THE PROJECT GUTENBERG',
    ],
  )
  const property = fc.asyncProperty(fc.array(line, { maxLength: 25, size: 'max' }), async (lines) => {
    const source = `${lines.join('\n')}\nend`
    return lostFrom(source, (await importFile('book.txt', source)).seed) === ''
  })
  t.equal(fc.defaultReportMessage(await fc.check(property, fuzzing(400))), undefined)
})

test('chapters are found however they are numbered, set off and listed', async (t) => {
  const romans = ['I', 'II', 'III', 'IV', 'V', 'VI']
  const label = fc.constantFrom(
    (at) => `Chapter ${at + 1}`,
    (at) => `CHAPTER ${romans[at]}.`,
    (at) => `Chapter ${['One', 'Two', 'Three', 'Four', 'Five', 'Six'][at]}`,
    (at) => `Chapitre ${romans[at]}`,
    (at) => `第${'一二三四五六'[at]}章`,
    (at) => romans[at],
    (at) => `${at + 1}.`,
  )
  const habits = fc.record({
    label,
    count: fc.integer({ min: 2, max: 6 }),
    title: fc.constantFrom('', ' The Quay', '\n\nThe Quay'),
    indent: fc.constantFrom('', '\t', ' '.repeat(30)),
    gap: fc.constantFrom('\n\n', '\n\n\n\n', '\n \n', '\n\f\n'),
    lineEnd: fc.constantFrom('\n', '\r\n', '\r'),
    listed: fc.boolean(),
    decoy: fc.constantFrom(
      '',
      'Chapter and verse were quoted at him.',
      'I went home.',
      '1889 was a wet year.',
    ),
  })
  const property = fc.asyncProperty(
    habits,
    async ({ label, count, title, indent, gap, lineEnd, listed, decoy }) => {
      const labels = Array.from({ length: count }, (_, at) => label(at))
      const contents = listed ? ['Contents', labels.join('\n')] : []
      const chapters = labels.flatMap((each) => [indent + each + title, prose, decoy, prose])
      const source = [...contents, ...chapters].join(gap).replaceAll('\n', lineEnd)
      const { seed } = await importFile('book.txt', source)
      const found = seed.notes
        .filter(({ fields }) => fields.kind === 'chapter')
        .map(({ fields }) => fields.title)
      return (
        found.length === count &&
        found.every((each, at) => each.startsWith(labels[at])) &&
        !lostFrom(source, seed)
      )
    },
  )
  t.equal(fc.defaultReportMessage(await fc.check(property, fuzzing(100))), undefined)
})

test('decomposed accents are read as composed ones', async (t) => {
  const { seed } = await importFile('a.txt', 'Zoë dort à 서울.'.normalize('NFD'))
  t.deepEqual(paragraphsOf(seed.notes[0]), ['Zoë dort à 서울.'])
})
