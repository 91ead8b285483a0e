import test from 'tape'
import { allMentioned, mentionsIn, mentionsOf } from '#src/story/links-mentions.js'
import { namesIn } from '#src/story/links-names.js'
import { sheetOf } from '#src/story/sheet.js'
import { linksIn } from './stories.js'

const character = (title, ...aliases) => ({ kind: 'character', title, aliases })
const marked = ({ sentence, start, end }) =>
  `${sentence.slice(0, start)}<${sentence.slice(start, end)}>${sentence.slice(end)}`

test('links run both ways, with their sentences', (t) => {
  const long = 'on and '.repeat(60)
  const links = linksIn({
    Quay: {
      viewpoint: 'Tom',
      text: 'It rained. “Late!” said Mr. [[Ann]] to [[Ann|her]]self. It stopped.\n[[Key]] [[Gone]] [[Quay]]',
    },
    Long: { text: `${long}[[Ann]] ${long}` },
    Cut: { canon: 'retconned', text: '雨だ。[[Ann|アン]]が来た。夜だ。' },
    Gone: { trashedWith: 'Gone', text: '[[Ann]]' },
    Ann: character('Ann'),
    Tom: character('Tom'),
    Key: { kind: 'prop' },
  })
  const ids = (notes) => notes.map(({ id }) => id)
  t.deepEqual(ids(links.targets('Quay')), ['Ann', 'Key'], 'not to the trash, nor to itself')
  const [quay, cut, last, ...others] = links.incoming('Ann')
  t.deepEqual([quay.count, quay.first.map(marked)], [2, ['“Late!” said Mr. <Ann> to herself.']])
  t.match(marked(cut.first[0]), /^…(on |and ){30,50}<Ann>( on| and){30,50}…$/)
  t.deepEqual([last.first.map(marked), others], [['<アン>が来た。'], []])
  t.deepEqual(ids(links.present('Quay')), ['Tom', 'Ann'])
  t.deepEqual(ids(links.appearances('Ann')), ['Quay', 'Long'])
  t.end()
})

test('which words are a name', (t) => {
  const { story } = linksIn({
    hester: character('Hester Lorne', 'Hester', 'Mrs. Lorne', 'the widow', 'She'),
    will: character('Will'),
    rose: character('Rose'),
    don: character('Don'),
    anne: character('Anne'),
    natasha: character('Natásha'),
    man: character('The Old Man'),
    log: { kind: 'prop', title: 'The Tide Log' },
    boat: { kind: 'prop', title: 'Hester’s Boat' },
    wade: { kind: 'location', title: 'The Wade' },
    chapter: { kind: 'chapter', title: 'The Crossing', aliases: ['First Night'] },
    brief: { kind: 'note', title: 'Story brief' },
    lin: character('林黛玉', '黛玉'),
    ren: character('林'),
    an: character('アン'),
  })
  const cases = {
    'Hester Lorne met Hester’s aunt and HESTER.': ['Hester Lorne', 'Hester', 'HESTER'],
    'Hester. Lorne, Mrs Lorne, Hester\nLorne': ['Hester', 'Mrs Lorne', 'Hester'],
    "Hester's boat left Chester and Hesterly.": ["Hester's boat"],
    'She saw The widow.': ['The widow'],
    'Rose rose with a rose.': ['Rose'],
    '“Will you go?” Will said he will. Did Will hurt you?': ['Will', 'Will'],
    'Don’t, Don. Don’ll go.': ['Don', 'Don'],
    'Anne-Marie, Mary-Anne, an Anne-like calm': ['Anne'],
    'Natasha, Nata\u0301sha': ['Natasha', 'Nata\u0301sha'],
    'the old man was not the Old Man': ['the Old Man'],
    'the tide-log lay by the Wade after the wade': ['the tide-log', 'the Wade'],
    'The Crossing, the First Night, the Story brief': ['First Night'],
    '林黛玉笑了，黛玉走进森林。': ['林黛玉', '黛玉'],
    '林さんとアンがアンケートを見た。': ['林', 'アン'],
  }
  for (const [text, names] of Object.entries(cases)) {
    const found = namesIn(story).find(text)
    t.deepEqual(
      found.map(({ start, end }) => text.slice(start, end)),
      names,
      text,
    )
  }
  t.end()
})

test('unlinked mentions leave out links and a note’s own name, and do not guess between namesakes', (t) => {
  const links = linksIn({
    Quay: { text: '[[jasper|Jasper Quayle]] saw Edith.\nQuayle waved to Edith and Davy.' },
    jasper: { ...character('Jasper Quayle', 'Quayle'), text: 'Quayle married Edith.' },
    edith: character('Edith', 'Quayle'),
    davy: character('Davy'),
    ship: { kind: 'prop', title: 'Ship', aliases: ['Edith'] },
    old: { ...character('Davy'), canon: 'retconned' },
  })
  t.deepEqual(
    mentionsIn(links, 'Quay').map(({ to, count, certain }) => [to, count, certain]),
    [
      ['edith', 3, 2],
      ['jasper', 1, 0],
      ['davy', 1, 1],
    ],
    'a title beats an alias, and a note in the story one outside it',
  )
  t.deepEqual(
    mentionsOf(links, 'jasper').flatMap(({ first }) =>
      first.map((each) => [marked(each), each.block, each.ambiguous]),
    ),
    [['<Quayle> waved to Edith and Davy.', 'p1', true]],
  )
  t.deepEqual(allMentioned(links), [
    { note: 'edith', count: 4, linkableIn: ['Quay', 'jasper'] },
    { note: 'jasper', count: 1, linkableIn: [] },
    { note: 'davy', count: 1, linkableIn: ['Quay'] },
  ])
  t.end()
})

test('a sheet gives date, age, place and knowledge, scene by scene', (t) => {
  const knows = (secret, more) => ({ type: 'knowledge', character: 'Ann', secret, ...more })
  const given = {
    One: { date: '1889-03-02', viewpoint: 'Ann', location: 'Quay' },
    Without: { date: '1889-03-02' },
    Letter: { date: '1889-03-03' },
    Flashback: { date: '1870', text: '[[Ann]]' },
    Undated: { text: '[[Ann]]' },
    Quay: { kind: 'location' },
    Will: { kind: 'lore' },
    wrong: knows('Will', { mistaken: true }),
    right: knows('Will', { scene: 'Letter' }),
  }
  const sheet = (fields) => {
    const links = linksIn({ ...given, Ann: { kind: 'character', ...fields } })
    return sheetOf(links, links.story.note('Ann'))
  }
  t.deepEqual(sheet({ born: '3 March 1860' }).map(Object.values), [
    ['One', 'viewpoint', '1889-03-02', '28', 'Quay', ['wrong'], []],
    ['Letter', undefined, '1889-03-03', '29', undefined, ['right'], ['right']],
    ['Flashback', 'linked', '1870', '9–10', undefined, ['wrong'], []],
    ['Undated', 'linked', undefined, undefined, undefined, ['right'], []],
  ])
  t.deepEqual(
    sheet({ age: 28, firstAppearance: 'One' }).map(({ age }) => age),
    ['28', '28–29', '8–10', undefined],
    'without a birth date, from their age on first appearing',
  )
  t.end()
})
