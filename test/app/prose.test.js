import { schema, typographyOf } from '@inkwarden/protocol/document'
import { EditorState } from '@tiptap/pm/state'
import fc from 'fast-check'
import test from 'tape'
import { locate, matches, matchesOf, searchFor } from '../../app/src/lib/editor/prose/matches.ts'
import { punctuate, quotesFor } from '../../app/src/lib/editor/prose/punctuation.ts'
import { mostHidden, reveals } from '../../app/src/lib/editor/prose/reveal.ts'
import { survey } from '../../app/src/lib/editor/prose/survey.ts'

const paragraph = (text, attrs) => schema.node('paragraph', attrs, text ? schema.text(text) : [])
const docOf = (...blocks) => schema.node('doc', null, blocks)
const releases = [
  { id: 'one', title: 'One' },
  { id: 'two', title: 'Two' },
]

test('typed punctuation is set as the note sets it', async (t) => {
  const cases = [
    ['“So.”', `"It's 'late'--or not..." 'Tis the '90s.`, '“It’s ‘late’—or not…” ’Tis the ’90s.'],
    ['“So.”', `"But--" he said--"wait." The boys' 6" nail`, '“But—” he said—“wait.” The boys’ 6” nail'],
    ['‘So.’', `'She said "no", didn't she?'`, '‘She said “no”, didn’t she?’'],
    ['„So“ – ja.', `"Er sagt 'geht's' -- gut", a---b`, '„Er sagt ‚geht’s‘ – gut“, a—b'],
    ['„Tak” – nie.', '"Nie."', '„Nie.”'],
    ['«\u00a0Oui\u00a0»', `" L'eau " et "vin"`, '«\u00a0 L’eau\u00a0» et «\u00a0vin\u00a0»'],
    ['«Да» — нет', '-- "Нет"', '— «Нет»'],
    ['»Ja«', '"Nej"', '»Nej«'],
    ['他说「好」', '她说"不"。', '她说「不」。'],
    ['"So"--it\'s...', `"It's--so..."`, `"It's--so..."`],
    ['“So.”', "https://example.com/a--b's", "https://example.com/a--b's"],
  ]
  for (const [note, typed, expected] of cases) {
    const set = [...typed].reduce((text, key) => punctuate(text + key, typographyOf(note)), '')
    t.equal(set, expected)
  }
  t.deepEqual(
    [quotesFor('de-AT'), quotesFor('en-GB')],
    [
      ['„', '“'],
      ['“', '”'],
    ],
  )
})

test('find takes its query literally, in any spelling of quotes, dashes, spaces and accents', async (t) => {
  const doc = docOf(
    paragraph('Tom’s (a+b)—Tomas\u00a0said tom'),
    paragraph('Rene\u0301e 东京都', { id: 'b' }),
  )
  const found = (query) => {
    const state = EditorState.create({ doc, plugins: [matches()] })
    return matchesOf(state.apply(searchFor(state.tr, query))).map(({ from, to }) => doc.textBetween(from, to))
  }
  t.deepEqual(found({ text: "tom's (a+b)--tomas said" }), ['Tom’s (a+b)—Tomas\u00a0said'])
  t.deepEqual(found({ text: 'tom', wholeWords: true }), ['Tom', 'tom'])
  t.deepEqual(found({ text: 'Tom', matchCase: true }), ['Tom', 'Tom'])
  t.deepEqual(
    [found({ text: 'renée' }), found({ text: '东京', wholeWords: true })],
    [['Rene\u0301e'], ['东京']],
  )
  t.deepEqual(locate(doc, { text: '…said tom' }), { from: 19, to: 27 })
  t.deepEqual(locate(doc, { block: 'b', text: 'gone' }), { from: 29, to: 39 })
  t.deepEqual(locate(doc, { text: 'tom', around: { before: '…as said ', after: ' Ren' } }), {
    from: 24,
    to: 27,
  })
  t.equal(locate(doc, { block: 'gone' }), undefined)
})

test('after any edits, what is kept by block equals a fresh reading, and held words are still held', async (t) => {
  const edits = {
    type: (tr, from) => tr.insertText(' a ', from),
    split: (tr, from) => tr.split(from),
    remove: (tr, from, to) => tr.delete(from, to),
    footnote: (tr, from) => tr.insert(from, schema.node('footnote')),
    pasteOver: (tr, from, to) => tr.replace(from, to, docOf(paragraph('a'), paragraph('a a')).slice(1, 7)),
  }
  const start = docOf(
    ...[null, 'one', null, 'never', 'two', null].map((reveal) =>
      paragraph({ one: '1 a 11', two: '22 a 2', never: '3 33 a' }[reveal] ?? 'a b a', { reveal }),
    ),
  )
  const searching = (doc) => {
    const state = EditorState.create({ doc, plugins: [matches(), reveals(() => releases)] })
    return state.apply(searchFor(state.tr, { text: 'a', wholeWords: true }))
  }
  const labels = (state) =>
    state.plugins[1]
      .getState(state)
      .find()
      .map(({ from, to }) => `${from}-${to}`)
      .sort()
  const edit = fc.tuple(fc.constantFrom(...Object.keys(edits)), fc.nat(), fc.nat(12))

  function holds(script) {
    let state = searching(start)
    let kept = survey(start)
    for (const [name, at, length] of script) {
      const inText = (pos) =>
        state.selection.constructor.near(state.doc.resolve(Math.min(pos, state.doc.content.size))).from
      const from = inText(at % state.doc.content.size)
      state = state.apply(edits[name](state.tr, from, inText(from + length)))
      kept = survey(state.doc, kept)
    }
    const fresh = searching(state.doc)
    const hiddenEnough = ({ textContent, attrs: { reveal } }) =>
      Object.entries({ 1: 'one', 2: 'two', 3: 'never' }).every(
        ([digit, least]) => !textContent.includes(digit) || mostHidden([reveal, least], releases) === reveal,
      )
    const seen = (surveyed, of) =>
      JSON.stringify([surveyed, matchesOf(of).sort((a, b) => a.from - b.from), labels(of)])
    return seen(kept, state) === seen(survey(state.doc), fresh) && state.doc.children.every(hiddenEnough)
  }
  t.doesNotThrow(() =>
    fc.assert(fc.property(fc.array(edit, { maxLength: 12 }), holds), { seed: 1, numRuns: 300 }),
  )
})
