import assert from 'node:assert/strict'
import fc from 'fast-check'
import test from 'tape'
import {
  editText,
  mergeText,
  mergeWords,
  plainText,
  readBlocks,
  revertText,
  writeText,
} from '#src/text/index.js'
import { act, anyAction, anyBlocks, anyEditing, digitsOf, holds, onlyTyping, perform } from './arbitraries.js'
import {
  asEditorReads,
  blocks,
  byHand,
  direct,
  fork,
  markdown,
  note,
  pendingIds,
  Person,
  pull,
  stored,
  suggested,
  textOf,
} from './notes.js'

const stateOf = (doc) => [readBlocks(doc, 'settled'), readBlocks(doc, 'proposed'), pendingIds(doc)]
const stamp = fc.constantFrom(direct, suggested)

function forked(source) {
  const base = note(source)
  return { base, main: fork(base), branch: fork(base) }
}

function mergeChoosing(side, { base, main, branch }) {
  const first = mergeText(base, main, branch, byHand())
  if (first.conflicts.length === 0) return first
  const choices = Object.fromEntries(first.conflicts.map(({ id }) => [id, side]))
  return { ...mergeText(base, main, branch, byHand(), choices), conflicts: first.conflicts }
}

test('merging into an untouched main', (t) =>
  holds(
    t,
    'gives the branch, and can be undone and redone',
    [anyBlocks, anyAction, stamp, anyEditing],
    (source, action, makeStamp, editing) => {
      const { base, main, branch } = forked(source)
      act(branch, action, makeStamp())
      perform(branch, editing)
      const { change, conflicts } = mergeText(base, main, branch, byHand())
      assert.deepEqual(conflicts, [])
      const anonymous = (doc) =>
        JSON.stringify(stateOf(doc), (key, value) => (key === 'id' ? undefined : value))
      assert.equal(anonymous(main), anonymous(branch))
      if (!change) return
      const merged = stateOf(main)
      const undone = revertText(main, stored(change), byHand())
      assert.deepEqual(stateOf(main), stateOf(base))
      revertText(main, stored(undone.change), byHand())
      assert.deepEqual(stateOf(main), merged)
    },
  ))

test('merging with work on both sides', (t) =>
  holds(
    t,
    'loses only typing that was shown in a conflict and not chosen',
    [anyBlocks, anyAction, anyEditing, anyEditing, onlyTyping, fc.constantFrom('main', 'branch')],
    (source, action, onMain, onBranch, typing, side) => {
      const docs = forked(source)
      act(docs.branch, action, direct())
      perform(docs.branch, onBranch)
      perform(
        docs.main,
        [...onMain, ...typing].map((step) => ({ ...step, text: step.text?.replace(/\d/g, '9') })),
      )
      const [typed, before] = [digitsOf(textOf(docs.main) + textOf(docs.branch)), stateOf(docs.main)]
      const { change, conflicts } = mergeChoosing(side, docs)
      const refused = conflicts.map((conflict) => plainText(conflict[side === 'main' ? 'branch' : 'main']))
      assert.equal(digitsOf(textOf(docs.main) + refused.join('')), typed)
      asEditorReads(docs.main)
      if (change) revertText(docs.main, stored(change), byHand())
      assert.deepEqual(stateOf(docs.main), before)
    },
  ))

test('changes to different paragraphs merge, even neighbouring ones', (t) => {
  const docs = forked('One lamp.\n\nTwo lamps.\n\nThree lamps.')
  new Person(docs.main).type('One| lamp', ' red').type('Three| lamps', ' dim')
  editText(docs.branch, [{ find: 'Two lamps', replace: 'Two *ships*' }], direct())
  writeText(docs.branch, blocks('Four.'), 'end', direct())
  t.deepEqual(mergeChoosing('main', docs).conflicts, [])
  t.equal(markdown(docs.main), 'One red lamp.\n\nTwo *ships*.\n\nThree dim lamps.\n\nFour.')
  t.end()
})

test('a paragraph changed on both sides waits for a choice, which lapses if main changes again', (t) => {
  const { base, main, branch } = forked('One lamp.\n\nTwo lamps.\n\nThree lamps.')
  new Person(main).type('One| lamp', ' red')
  editText(
    branch,
    [
      { find: 'One lamp', replace: 'One ship' },
      { find: 'Three', replace: 'Four' },
    ],
    direct(),
  )
  const { change, conflicts } = mergeText(base, main, branch, byHand())
  t.deepEqual(
    conflicts.map(({ base, main, branch }) => [base, main, branch].map(plainText)),
    [['One lamp.', 'One red lamp.', 'One ship.']],
  )
  t.equal(change, undefined)
  t.equal(markdown(main), 'One red lamp.\n\nTwo lamps.\n\nThree lamps.')

  new Person(main).type('red| lamp', ' hot')
  const again = mergeText(base, main, branch, byHand(), { [conflicts[0].id]: 'branch' })
  t.equal(again.conflicts.length, 1)
  mergeText(base, main, branch, byHand(), { [again.conflicts[0].id]: 'branch' })
  t.equal(markdown(main), 'One ship.\n\nTwo lamps.\n\nFour lamps.')
  t.end()
})

test('a merge shows a held-back paragraph only if that is what someone did on the branch', (t) => {
  const reveal = (doc, value) =>
    new Person(doc).change((transform) => transform.setNodeAttribute(0, 'reveal', value))
  const merged = (sides) => {
    mergeChoosing('branch', sides)
    return readBlocks(sides.main, 'settled')[0].attrs.reveal
  }
  const hiddenOnMain = forked('Tom did it.')
  reveal(hiddenOnMain.main, 'never')
  editText(hiddenOnMain.branch, [{ find: 'Tom', replace: 'Ann' }], direct())
  t.equal(merged(hiddenOnMain), 'never')
  const shownOnBranch = forked(readBlocks(hiddenOnMain.main, 'settled'))
  reveal(shownOnBranch.branch, null)
  t.equal(merged(shownOnBranch), undefined)
  t.end()
})

test('two changes to a plain text are merged word by word', (t) => {
  for (const [base, mine, theirs, merged] of [
    ['The tide is out.', 'The spring tide is out.', 'The tide is far out.', 'The spring tide is far out.'],
    ['It is out.', 'It is out. We walk.', 'It is out. Gulls cry.', 'It is out. We walk. Gulls cry.'],
    ['Out. We wa', 'Out. We walk home.', 'Out. We wa Gulls cry.', 'Out. We walk home. Gulls cry.'],
    ['A grey coat', 'A red coat', 'A blue coat', 'A red blue coat'],
    ['One two three', 'One three', 'One two three four', 'One three four'],
    ['Rain.', 'Dusk. Rain.', '“No.” Rain.', 'Dusk. “No.” Rain.'],
    ['', 'Mine', 'Theirs', 'Mine Theirs'],
    ['Old words', '', 'Old words and new', 'and new'],
    ['Trimmed ', 'Trimmed twice', 'Trimmed', 'Trimmed twice'],
    ['Sent', 'Sent once more', 'Sent once', 'Sent once more'],
    ['One\n\nTwo', 'One!\n\nTwo', 'One\n\nTwo\nThree', 'One!\n\nTwo\nThree'],
    ['潮が引いた。', '朝、潮が引いた。', '潮が引いた。歩く。', '朝、潮が引いた。歩く。'],
  ])
    t.equal(mergeWords(base, mine, theirs), merged)

  const edits = fc.array(fc.constantFrom('keep', 'drop', 'add', 'swap'), { minLength: 8, maxLength: 8 })
  const side = (name, steps) =>
    steps.flatMap(
      (step, at) => ({ keep: `w${at}`, drop: [], add: [`w${at}`, name + at], swap: name + at })[step],
    )
  const base = side('', Array(8).fill('keep'))
  fc.assert(
    fc.property(edits, edits, (my, their) => {
      const [mine, theirs] = [side('m', my), side('t', their)]
      const merged = mergeWords(...[base, mine, theirs].map((words) => words.join(' '))).match(/\S+/g) ?? []
      for (const [own, other] of [
        [mine, theirs],
        [theirs, mine],
      ]) {
        assert.deepEqual(
          merged.filter((word) => own.includes(word)),
          own.filter((word) => !base.includes(word) || other.includes(word)),
        )
      }
    }),
    { seed: 11, numRuns: 300 },
  )
  t.end()
})

test('two people’s typing in one footnote is all kept, whichever arrives first', (t) => {
  const cases = [
    ['See Lloyd.', 'See also Lloyd.', 'See Lloyd, page 4.', /^See also Lloyd, page 4\.$/],
    ['See Lloyd.', 'See Hume.', 'See Kant.', /^See (HumeKant|KantHume)\.$/],
    ['See Lloyd.', '', 'See Lloyd. Or not.', /^ Or not\.$/],
    ['', 'Ada’s. ', 'Ben’s. ', /^(Ada’s\. Ben’s\. |Ben’s\. Ada’s\. )$/],
  ]
  for (const [text, adas, bens, expected] of cases) {
    const server = note([{ type: 'paragraph', content: [{ type: 'footnote', attrs: { text } }] }])
    const [ada, ben, otherOrder] = [fork(server), fork(server), fork(server)]
    new Person(ada).annotate(adas)
    new Person(ben).annotate(bens)
    for (const from of [ada, ben]) pull(server, from)
    for (const from of [ben, ada]) pull(otherOrder, from)
    for (const client of [ada, ben]) pull(client, server)
    const merged = readBlocks(server, 'settled')[0].content[0].attrs.text
    t.match(merged, expected)
    t.deepEqual(
      [ada, ben, otherOrder].map((doc) => asEditorReads(doc).textContent),
      [merged, merged, merged],
    )
  }
  t.end()
})

test('typing in a footnote outlives an edit around it and its undo, and is merged from a branch', (t) => {
  const base = note('It was late.^[See Lloyd.] She left.\n\nDawn came.')
  const [main, offline, branch] = [fork(base), fork(base), fork(base)]
  const change = editText(main, [{ find: 'late. She left', replace: 'dark. She stayed' }], direct())
  new Person(offline).annotate('See also Lloyd.')
  pull(main, offline)
  t.equal(markdown(main).trim(), 'It was dark.^[See also Lloyd.] She stayed.\n\nDawn came.')
  revertText(main, stored(change), byHand())
  t.equal(markdown(main).trim(), 'It was late.^[See also Lloyd.] She left.\n\nDawn came.')

  const target = new Person(fork(base)).type('Dawn came|', ' soon').doc
  new Person(branch).annotate('See Hume.')
  t.deepEqual(mergeText(base, target, branch, byHand()).conflicts, [])
  t.equal(markdown(target).trim(), 'It was late.^[See Hume.] She left.\n\nDawn came soon.')
  t.equal(mergeText(base, main, branch, byHand()).conflicts.length, 1, 'both sides changed the footnote')
  t.end()
})
