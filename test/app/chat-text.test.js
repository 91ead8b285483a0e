import fc from 'fast-check'
import test from 'tape'
import { parseAnswer } from '../../app/src/lib/chat/markdown.js'
import { choicesFor, mentionAt, mentionedIn, noteNamed } from '../../app/src/lib/chat/mentions.js'
import { verdictsOf } from '../../app/src/lib/chat/verdicts.js'

const notes = [
  { id: 'aaaaaaaa', title: 'Ada', aliases: [] },
  { id: 'bbbbbbbb', title: 'Ada Pell', aliases: ['The Keeper’s Niece'] },
  { id: 'cccccccc', title: 'Café', aliases: [] },
  { id: 'dddddddd', title: 'Café', aliases: [] },
  { id: 'eeeeeeee', title: '灯台', aliases: [] },
]
const flatten = (pieces) => pieces.flatMap((piece) => [piece, ...flatten(piece.children ?? [])])

test('an @ opens the list of notes, except in an email address', (t) => {
  t.deepEqual(mentionAt('Ask @Ada P about it', 10), { start: 4, query: 'Ada P' })
  t.deepEqual(mentionAt('读一下@灯', 5), { start: 3, query: '灯' })
  for (const text of ['ada@pell', '@ Ada', '@Ada\nPell'])
    t.equal(mentionAt(text, text.length), undefined, text)
  t.deepEqual(choicesFor("keeper's", notes), [notes[1]])
  t.deepEqual(choicesFor('CAFE', notes), [notes[2], notes[3]])
  t.end()
})

test('a message mentions the notes whose titles still follow an @', (t) => {
  t.deepEqual(mentionedIn('@Ada Pell and @Ada, again @Ada', notes, []), ['bbbbbbbb', 'aaaaaaaa'])
  t.deepEqual(mentionedIn('@Adam wrote to me@Ada', notes, ['aaaaaaaa']), [])
  t.deepEqual(
    mentionedIn('@Café', notes, ['dddddddd']),
    ['dddddddd'],
    'of two alike, the one that was picked',
  )
  t.deepEqual(mentionedIn('读一下@灯台的故事', notes, []), ['eeeeeeee'])
  t.end()
})

test('a link in an answer finds its note by handle, title or alias', (t) => {
  const links = flatten(
    parseAnswer("[[Café #dddddddd]] **[[ada]]** [[The Keeper's Niece|her]] [[Nobody]] `[[Ada]]`"),
  )
  t.deepEqual(
    links.filter(({ type }) => type === 'note').map(({ name, text }) => [text, noteNamed(name, notes)?.id]),
    [
      ['Café', 'dddddddd'],
      ['ada', 'aaaaaaaa'],
      ['her', 'bbbbbbbb'],
      ['Nobody', undefined],
    ],
  )
  t.end()
})

test('no Markdown makes an element that could load or run anything', (t) => {
  const harmless = /^(p|h\d|ul|ol|li|em|strong|s|code|pre|blockquote|br|hr|table|thead|tbody|tr|th|td)$/
  const marks = [
    '![a](',
    '[a](',
    '[a]: ',
    '![a]',
    '<img src=',
    '<',
    '>',
    ')',
    'http://127.0.0.1/x',
    '[[',
    ']]',
    '\n',
    '\n\n',
  ]
  const mark = fc.constantFrom(...marks, '*', '`', '```', '# ', '- ', '3. ', '|a|\n|-|\n', '~~', '---', ' ')
  const safe = (parts) =>
    flatten(parseAnswer(parts.join(''))).every(({ tag }) => tag === undefined || harmless.test(tag))
  t.doesNotThrow(() =>
    fc.assert(fc.property(fc.array(mark, { maxLength: 30, size: 'max' }), safe), { seed: 1, numRuns: 500 }),
  )
  t.end()
})

test('a refused line takes with it the lines that need it, however indirectly', (t) => {
  const lines = [{ needs: [] }, { needs: [0] }, { needs: [1] }, { needs: [] }]
  t.deepEqual(verdictsOf(lines, [false, true]), ['refused', 'falls', 'falls', 'open'])
  t.deepEqual(verdictsOf(lines, [true, true]), ['allowed', 'allowed', 'open', 'open'])
  t.end()
})
