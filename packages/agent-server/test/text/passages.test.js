import assert from 'node:assert/strict'
import fc from 'fast-check'
import test from 'tape'
import {
  anchorAt,
  anchorOn,
  anchorOver,
  blocksIn,
  editText,
  entanglement,
  isIntact,
  moveBlocks,
  offerText,
  Passing,
  placeLeft,
  placeOf,
  readBlocks,
  readFlow,
  replaceWords,
  resolveSuggestions,
  revertText,
  trailed,
  trailOf,
  Words,
  writeText,
} from '#src/text/index.js'
import {
  act,
  addingOnly,
  anyAction,
  anyBlocks,
  digitsOf,
  holds,
  lettersOf,
  onlyTyping,
  perform,
} from './arbitraries.js'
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
  withoutIds,
} from './notes.js'

const replacements = [
  ['Mara, MARA and mara ran a marathon.', 'Mara', 'Nora', 'Nora, NORA and nora ran a marathon.'],
  ['Mara and MARA.', 'mara', 'nora', 'Nora and NORA.'],
  ['Mara came.', 'MARA', 'NORA', 'Nora came.'],
  ["Mara’s, Mara's, Mara’ll, d’Mara, O’Mara.", 'Mara', 'Nora', "Nora’s, Nora's, Nora’ll, d’Nora, O’Mara."],
  ['Don, don’t.', 'don', 'Ray', 'Ray, don’t.'],
  ['It’s O’Neil.', "O'Neil", "O'Hara", 'It’s O’Hara.'],
  ['**Ma**ra and **Mara**thon.', 'Mara', 'Nora', 'Nora and **Mara**thon.'],
  [
    '*Mara* met [[Ann|Mara]] and Mara Quill.',
    'Mara',
    'Mara Quill',
    '*Mara Quill* met [[Ann|Mara Quill]] and Mara Quill.',
  ],
  [
    'The captain saw the captain. The Captain left.',
    'The captain',
    'The old mate',
    'The old mate saw the old mate. The Old Mate left.',
  ],
  ['Mcgee and MCGEE, mcgee.', 'Mcgee', 'McGee', 'McGee and MCGEE, McGee.'],
  ['Zoe\u0308 and Zoë, not Zoe.', 'Zoë', 'Ida', 'Ida and Ida, not Zoe.'],
  ['Mr\u00a0Grey met Mr\n\nGrey.', 'Mr Grey', 'Dr Black', 'Dr Black met Mr\n\nGrey.'],
  ['Анна и АННА, но не Жанна.', 'Анна', 'Вера', 'Вера и ВЕРА, но не Жанна.'],
  ['贾宝玉笑道，宝玉来了。', '宝玉', '宝石', '贾宝石笑道，宝石来了。'],
  ['林说，森林很大。', '林', '王', '王说，森林很大。'],
  ['アンはアンナとインディアンを見た。', 'アン', 'メイ', 'メイはアンナとインディアンを見た。'],
  ['It was very, very cold and very very late.', 'very', '', 'It was, cold and late.'],
  ['Cost: $1 (a.b) or axb.', 'a.b', '$& c', 'Cost: $1 ($& c) or axb.'],
  [
    'See.^[*Mara* at [it](https://x.org/Mara).]',
    'Mara',
    'No*ra',
    'See.^[*No\\*ra* at [it](https://x.org/Mara).]',
  ],
]

test('replacing whole words', (t) => {
  for (const [text, find, replace, expected] of replacements) {
    const doc = note(text)
    replaceWords(doc, new Words({ find, replace }), direct())
    t.equal(markdown(doc), markdown(note(expected)), expected)
  }
  t.equal(new Words({ find: 'Will', replace: 'Tom', matchCase: true }).reword('Will will.'), 'Tom will.')
  t.end()
})

const rewording = fc.record({
  find: fc.constantFrom('the', 'Ann', 'cat', '灯台', 'the cat', 'café', 'note'),
  replace: fc.constantFrom('Bo', 'old cat', '', '猫'),
})
const stateOf = (doc) => [readBlocks(doc, 'settled'), readBlocks(doc, 'proposed'), pendingIds(doc)]

test('invariants 5 and 6: replacing everywhere', (t) =>
  holds(
    t,
    'rejecting and undoing give the original, and accepting gives the direct edit',
    [anyBlocks, rewording],
    (source, given) => {
      const original = note(source)
      const [edited, accepted] = [fork(original), fork(original)]
      const change = replaceWords(edited, new Words(given), direct())
      fc.pre(change !== undefined)
      replaceWords(accepted, new Words(given), suggested())
      const rejected = fork(accepted)
      resolveSuggestions(accepted, 'accept', undefined, byHand())
      resolveSuggestions(rejected, 'reject', undefined, byHand())
      assert.deepEqual(withoutIds(readBlocks(accepted, 'settled')), withoutIds(readBlocks(edited, 'settled')))
      assert.deepEqual(stateOf(rejected), stateOf(original))
      revertText(edited, stored(change), byHand())
      assert.deepEqual(stateOf(edited), stateOf(original))
    },
  ))

test('invariant 4: replacing everywhere', (t) =>
  holds(
    t,
    'changes only those words, and keeps typing done at the same moment',
    [anyBlocks, onlyTyping],
    (source, typing) => {
      const doc = note(source)
      const [before, typist] = [textOf(doc), fork(doc)]
      perform(typist, typing)
      replaceWords(doc, new Words({ find: 'sea', replace: 'ocean' }), direct())
      assert.equal(textOf(doc), before.replace(/\bsea\b/g, 'ocean'))
      pull(doc, typist)
      assert.equal(digitsOf(textOf(doc)), digitsOf(textOf(typist)))
    },
  ))

const plainMove = { displaces: true, reveal: (_, present) => present }

test('invariants 5 and 6: moving blocks', (t) =>
  holds(
    t,
    'keeps all that they hold, and moving back is exact or keeps the typing',
    [anyBlocks, anyAction, anyBlocks, fc.nat(), fc.nat(), fc.boolean(), fc.option(addingOnly)],
    (source, action, other, first, length, atEnd, typing) => {
      const [from, to] = [note(source), note(other)]
      act(from, action, suggested())
      const all = blocksIn(readFlow(from))
      const going = all.slice(first % all.length).slice(0, 1 + (length % all.length))
      const span = { from: going[0].from, to: going.at(-1).to }
      const [leaving, at] = [readFlow(from), atEnd ? readFlow(to).text.length : 0]
      fc.pre(!entanglement(leaving, readFlow(to), { span, at }))
      const json = (doc) => asEditorReads(doc).toJSON().content
      const before = [json(from), json(to)]
      const moved = moveBlocks(from, to, { ...plainMove, span, at })
      const ids = going.map(({ id }) => id)
      const among = (list) => list.filter(({ attrs }) => ids.includes(attrs.id))
      assert.deepEqual([among(json(from)), among(json(to))], [[], among(before[0])])

      const trail = stored(trailOf(leaving, span, ids))
      if (typing) for (const doc of [from, to]) perform(doc, typing)
      const characters = () => [...(readFlow(from).text + readFlow(to).text).replace(/\s/g, '')].sort()
      const present = characters()
      const back = { span: trailed(readFlow(to), trail).span, at: placeLeft(readFlow(from), trail).at }
      fc.pre(back.span !== undefined)
      moveBlocks(to, from, { ...plainMove, ...back, displaces: moved.filled, filler: moved.displaced })
      assert.deepEqual(characters(), present)
      if (!typing) assert.deepEqual([json(from), json(to)], before)
    },
  ))

/** Makes a change, and returns the anchor as a commit would leave it. */
function after(doc, anchor, change) {
  const before = fork(doc)
  change(doc)
  return isIntact(doc, anchor) ? anchor : (new Passing(before, doc).follow(anchor) ?? anchor)
}

const prose =
  'One two three four five.\n\nSix seven eight nine ten.\n\nAlpha beta gamma delta.\n\nOmega psi chi.'

test('invariant 4: anchors', (t) =>
  holds(
    t,
    'hold the same words through typing, splits and joins',
    [fc.nat(80), fc.integer({ min: 2, max: 40 }), addingOnly],
    (from, length, editing) => {
      const doc = note(prose)
      let anchor = anchorOver(doc, { from, to: Math.min(from + length, readFlow(doc).text.length) })
      fc.pre(anchor !== undefined && lettersOf(anchor.quote) !== '')
      for (const action of editing) anchor = after(doc, anchor, () => perform(doc, [action]))
      assert.equal(lettersOf(placeOf(doc, anchor).text), lettersOf(anchor.quote))
    },
  ))

test('an anchor follows a word that is replaced, and never jumps to a look-alike', (t) => {
  const edit = (find, replace, stamp) => (doc) => editText(doc, [{ find, replace }], stamp())
  const accept = (doc) => resolveSuggestions(doc, 'accept', undefined, byHand())
  const cases = [
    ['She lit the lamp twice.', 'lamp', [edit('lamp', 'torch', direct)], 'torch'],
    ['She lit the lamp twice.', 'lamp', [edit('lamp', 'torch', suggested), accept], 'torch'],
    ['她点亮了灯。', '灯', [edit('灯', '火', direct)], '火'],
    [
      'She lit it. He saw the old lamp.',
      'the old lamp',
      [edit('it. He saw the old', 'it.\n\nHe saw the new', direct)],
      'the new lamp',
    ],
    [
      'A red lamp. A red door.',
      'red lamp',
      [edit('A red lamp.', '', direct), edit('door', 'lamp', direct)],
      undefined,
    ],
    [
      'She lit the lamp twice.',
      'lamp',
      [(doc) => new Person(doc).delete('the |lamp', 'lamp| twice').type('the |', 'x')],
      undefined,
    ],
  ]
  for (const [text, quote, changes, expected] of cases) {
    const doc = note(text)
    const anchor = changes.reduce((anchor, change) => after(doc, anchor, change), anchorOn(doc, quote))
    t.equal(placeOf(doc, anchor)?.text, expected)
  }
  const doc = note('One.^[A note.] Two.\n\nThree.')
  const [first, second] = readBlocks(doc, 'settled').map(({ attrs }) => attrs.id)
  const ends = { start: { block: first, offset: 6 }, end: { block: second, offset: 5 } }
  t.deepEqual(placeOf(fork(doc), anchorAt(doc, ends.start, ends.end)), { ...ends, text: 'Two.\nThree' })
  t.end()
})

test('offered words', (t) => {
  const text = 'She didn’t *like* the sea. It was cold.\n\nShe left.'
  const cases = [
    ['like the sea', "like the 'harbour'", 'She didn’t *like* the ‘harbour’. It was cold.\n\nShe left.'],
    ['It was cold. She left.', 'Cold, she left.', 'She didn’t *like* the sea. Cold, she left.'],
    ['sea.|', "It wasn't hers.", 'She didn’t *like* the sea. It wasn’t hers. It was cold.\n\nShe left.'],
    ['cold.|', '\n\nNight fell.', 'She didn’t *like* the sea. It was cold.\n\nNight fell.\n\nShe left.'],
    ['left.|', 'Fast.\n\nNight fell.', `${text} Fast.\n\nNight fell.`],
  ]
  for (const [passage, offered, expected] of cases) {
    const doc = note(text)
    const { start, end, quote } = anchorOn(doc, passage.replace('|', ''))
    const offer = passage.endsWith('|')
      ? { span: { start: end, end }, was: '' }
      : { span: { start, end }, was: quote }
    offerText(doc, { ...offer, text: offered }, suggested())
    t.deepEqual(
      [markdown(doc), markdown(doc, 'settled'), pendingIds(doc).length],
      [markdown(note(expected)), markdown(note(text)), 1],
    )
  }
  const doc = note(text)
  const { quote, ...span } = anchorOn(doc, 'It was cold')
  new Person(doc).type('was| cold', ' not')
  t.throws(() => offerText(doc, { span, was: quote, text: 'It froze' }, suggested()), { code: 'stale' })
  t.end()
})

const releases = ['first', 'second']
const withReveals = (source, reveals) =>
  source.map((block, at) =>
    reveals[at] && block.type === 'paragraph'
      ? { ...block, attrs: { ...block.attrs, reveal: reveals[at] } }
      : block,
  )
const revealsOf = (doc, view = 'proposed') => readBlocks(doc, view).map(({ attrs }) => attrs.reveal)

test('held-back words stay held back', (t) => {
  const text =
    'The ferry came in late.\n\nTom was the killer all along. He hid it well.\n\nMorning came at last.'
  const [open, secret, close] = text.split('\n\n')
  const edit = (find, replace) => (doc, stamp) => editText(doc, [{ find, replace }], stamp)
  const write = (next) => (doc, stamp) => writeText(doc, blocks(next), 'replace', stamp)
  const cases = [
    [edit('killer', 'thief'), [undefined, 'second', 'first']],
    [edit('along. He', 'along.\n\nSo.\n\nHe'), [undefined, 'second', 'second', 'second', 'first']],
    [edit('late.\n\nTom', 'late, and Tom'), ['second', 'first']],
    [edit('well.\n\nMorning', 'well. Morning'), [undefined, 'second']],
    [write(`${open}\n\nA murderer, that Thomas.\n\n${close}`), [undefined, 'second', 'first']],
    [write(`${secret}\n\n${open}\n\n${close}`), ['second', undefined, 'first']],
    [write(`${open}\n\n${close}`), [undefined, 'first']],
  ]
  for (const [change, expected] of cases) {
    for (const stamp of [direct, suggested]) {
      const doc = note(withReveals(blocks(text), [undefined, 'second', 'first']))
      const before = stateOf(doc)
      const changes = [change(doc, { ...stamp(), releases })]
      for (const each of resolveSuggestions(doc, 'accept', undefined, { ...byHand(), releases }))
        changes.unshift(each.change)
      t.deepEqual(revealsOf(doc), expected)
      for (const each of changes) revertText(doc, stored(each), { ...byHand(), releases })
      t.deepEqual(stateOf(doc), before, 'and undo is exact')
    }
  }

  const hide = (doc) =>
    new Person(doc).change((transform) => transform.setNodeAttribute(0, 'reveal', 'never'))
  const joined = note(`${open}\n\n${secret}`)
  const version = readBlocks(joined, 'settled')
  const join = edit('late.\n\nTom', 'late, and Tom')(joined, direct())
  hide(joined)
  const restored = fork(joined)
  revertText(joined, join, byHand())
  t.deepEqual(revealsOf(joined), ['never', 'never'], 'an undo keeps what was held back since')
  writeText(restored, version, 'replace', byHand())
  t.deepEqual(revealsOf(restored), ['never', 'never'], 'and so does restoring an older version')
  t.end()
})

test('held-back words, under any edit', (t) =>
  holds(
    t,
    'are in no visible paragraph, and undo is exact',
    [anyBlocks, fc.array(fc.boolean(), { minLength: 6 }), anyAction, fc.constantFrom(direct, suggested)],
    (source, hidden, action, stamp) => {
      const marked = source.map((block, at) => ({
        ...block,
        content: block.content?.map((part) =>
          part.text && hidden[at] ? { ...part, text: `${part.text} secret${at} ` } : part,
        ),
      }))
      const doc = note(
        withReveals(
          marked,
          hidden.map((is) => is && 'never'),
        ),
      )
      const before = stateOf(doc)
      const change = act(doc, action, stamp())
      fc.pre(change !== undefined)
      for (const view of ['settled', 'proposed'])
        assert.doesNotMatch(
          JSON.stringify(readBlocks(doc, view).filter(({ attrs }) => !attrs.reveal)),
          /secret/,
        )
      revertText(doc, stored(change), byHand())
      assert.deepEqual(stateOf(doc), before)
    },
  ))
