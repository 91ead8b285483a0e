import test from 'tape'
import { editText, matchedSpans, readBlocks, resolveSuggestions, revertText } from '#src/text/index.js'
import {
  asEditorReads,
  byHand,
  direct,
  markdown,
  note,
  pendingIds,
  Person,
  resolveLink,
  stored,
  suggested,
} from './notes.js'

/** Each case is `[note, find, replace, result]`, tried directly and as a suggestion, then undone. */
function cases(title, list, options = {}) {
  test(title, (t) => {
    for (const [source, find, replace, expected] of list) {
      const outcomes = [direct(), suggested()].map((stamp) => {
        const doc = note(source)
        const original = JSON.stringify(readBlocks(doc, 'settled'))
        let change
        try {
          change = editText(doc, [{ find, replace, ...options }], stamp, { resolveLink })
        } catch (error) {
          return error.code ?? error.stack
        }
        if (!change) return 'no change'
        asEditorReads(doc)
        const result = markdown(doc)
        revertText(doc, stored(change), byHand())
        return JSON.stringify(readBlocks(doc, 'proposed')) === original ? result : 'not undone'
      })
      t.deepEqual(outcomes, [expected, expected], JSON.stringify([source, find, replace]))
    }
    t.end()
  })
}

cases('a quotation matches whatever its typography', [
  ['“It’s late,” she said.', `"It's late," she said`, `"It's early," she said`, '“It’s early,” she said.'],
  ['Wait—no… go.', 'Wait - no... go', 'Wait - no... stay', 'Wait—no… stay.'],
  ['Wait—no. Go.', 'Wait-no. Go', 'Wait-no. Stay', 'Wait—no. Stay.'],
  ['Well . . . yes.', 'Well… yes', 'Well… no', 'Well . . . no.'],
  ['One.  Two\u00a0lamps.', 'One. Two lamps', 'One. Two ships', 'One.  Two\u00a0ships.'],
  ['The cafe\u0301 shut.', 'café shut', 'café opened', 'The cafe\u0301 opened.'],
  ['“Go,” he said.', "'Go,' he said", "'Go away,' he cried", '“Go away,” he cried.'],
  ['‘Go,’ he said. ‘Now.’', '"Go," he said', '"Go," he said, "or stay"', '‘Go,’ he said, ‘or stay’. ‘Now.’'],
  ['One lamp.\n\nTwo lamps.', 'lamp. Two lamps', 'ship. Two ships', 'One ship.\n\nTwo ships.'],
  ['One lamp.\n\nTwo lamps.', 'lamp.\nTwo', 'ship\nThree', 'One ship\n\nThree lamps.'],
])

cases('a quotation matches with or without Markdown', [
  [
    'The *Beagle* sailed **far**.',
    'The Beagle sailed far',
    'The Beagle went far',
    'The *Beagle* went **far**.',
  ],
  ['The *Beagle* sailed.', '*Beagle* sailed', '*Swan* sank', 'The *Swan* sank.'],
  ['It was *very, very* late.', 'was *very,', 'seemed *very,', 'It seemed *very, very* late.'],
  ['Ask [[Ann]] now.', 'Ask [[Ann]] now', 'Tell [[Ann]] later', 'Tell [[Ann]] later.'],
  ['Ask [[Ann|her]] now.', '[[Ann|her]] now', '[[Ann|her]] later', 'Ask [[Ann|her]] later.'],
  ['Ask [[Nobody]] *now*.', '[[Nobody]] *now*', '[[Nobody]] *later*', 'Ask [[Nobody]] *later*.'],
  [
    'See [the map](https://example.org).',
    '[the map](https://example.org)',
    '[the chart](https://example.org)',
    'See [the chart](https://example.org).',
  ],
  ['# The Lamp\n\nText.', '# The Lamp', '# The Ship', '# The Ship\n\nText.'],
  ['# The Lamp\n\nText.', 'The Lamp', 'The Ship', '# The Ship\n\nText.'],
  ['1. Oil\n2. Wick\n3. Glass', '3. Glass', '3. Brass\n4. Rope', '1. Oil\n2. Wick\n3. Brass\n4. Rope'],
  ['It is 2\\*3\\*4 now.', '2*3*4', '2*3*5', 'It is 2*3*5 now.'],
  ['It is 2\\*3 now.', '2\\*3', '2\\*4', 'It is 2*4 now.'],
  [
    'Roses are red\\\nand so on',
    'red\nand so',
    'red.\nThe sea is not.\nAnd so',
    'Roses are red.\nThe sea is not.\nAnd so on',
  ],
])

cases('footnotes and scene breaks stay unless they are quoted', [
  ['A lamp^[Oil.] burned.', 'A lamp burned', 'A fire raged', 'A fire^[Oil.] raged.'],
  ['A lamp^[Oil.] burned.', 'lamp^[Oil.]', 'fire^[Oil.]', 'A fire^[Oil.] burned.'],
  ['A lamp^[Oil.] burned.', 'lamp^[Oil.]', 'lamp', 'A lamp burned.'],
  ['A lamp^[Whale oil.] burned.', 'Whale', 'Colza', 'A lamp^[Colza oil.] burned.'],
  ['A lamp^[Oil.] burned.', '^[Oil.]', '', 'A lamp burned.'],
  ['A lamp^[Oil.]\n\nDawn.', 'A lamp\n\nDawn', 'A fire\n\n* * *\n\nDawn', 'A fire^[Oil.]\n\n* * *\n\nDawn.'],
  ['One.\n\n* * *\n\nTwo.', '* * *', '', 'One.\n\nTwo.'],
  ['One.\n\n* * *\n\nTwo.', '* * *\n\nTwo.', '* * *\n\nThree.', 'One.\n\n* * *\n\nThree.'],
  ['One.\n\n* * *\n\nTwo.', 'One.\n\n* * *', 'Zero.\n\n* * *', 'Zero.\n\n* * *\n\nTwo.'],
  ['One. Two.', 'One.', 'One.\n\n* * *', 'One.\n\n* * *\n\nTwo.'],
])

cases('only whole words and graphemes match', [
  ['The cathedral cat.', 'cat', 'dog', 'The cathedral dog.'],
  ['The cathedral.', 'cat', 'dog', 'text_not_found'],
  ['I don’t.', 'don', 'can', 'text_not_found'],
  ['A cafe\u0301.', 'cafe', 'bar', 'text_not_found'],
  ['A 👩‍👩‍👧 here.', '👩', '😀', 'text_not_found'],
  ['🇫🇷🇩🇪', '🇷🇩', 'x', 'text_not_found'],
  ['So 😀 then.', 'So 😀', 'So 😁', 'So 😁 then.'],
  ['灯台守は階段を上った。', '階段', '梯子', '灯台守は梯子を上った。'],
  ['𠮷野家で食べた。', '𠮷野家', '𠮟野家', '𠮟野家で食べた。'],
  ['他说：“你好。”然后走了。', '他说:"你好。"', '他说："再见。"', '他说：“再见。”然后走了。'],
  ['The cat. The cat.', 'cat', 'dog', 'text_ambiguous'],
])

cases(
  'all changes every whole match',
  [
    ['Ann, Anna and Ann’s *Ann*.', 'Ann', 'Eve', 'Eve, Anna and Eve’s *Eve*.'],
    ['It was very very late, very.', 'very', '', 'It was late,.'],
    ['Wait--no, well-known--yes.', '--', '—', 'Wait—no, well-known—yes.'],
    ['One.  Two.  Three.', '  ', ' ', 'One. Two. Three.'],
    ['철수는 철수를 봤다.', '철수', '민수', '민수는 민수를 봤다.'],
    ['Cut\n\nCut', 'Cut', '', ''],
  ],
  { all: true },
)

cases('new text takes the typography and formatting around it', [
  ['“Go”—it’s late…', 'late…', `late... "Don't" -- he said.`, '“Go”—it’s late… “Don’t”—he said.'],
  ['"Go," it\'s late.', 'late', '“Ann’s” day', '"Go," it\'s "Ann\'s" day.'],
  ['„Geh“, sagte er.', 'sagte er', 'sagte er, "jetzt"', '„Geh“, sagte er, „jetzt“.'],
  ['«\u00a0Va\u00a0», dit-il.', 'dit-il', 'dit-il, "vite"', '«\u00a0Va\u00a0», dit-il, «\u00a0vite\u00a0».'],
  ['「行け」と言った。', '言った', '言い、"今"と叫んだ', '「行け」と言い、「今」と叫んだ。'],
  ['It’s late – too late.', 'too late', "the '90s—gone", 'It’s late – the ’90s – gone.'],
  ['*The old lamp* burned.', 'old', 'old brass', '*The old brass lamp* burned.'],
  ['The *Beagle* sailed.', 'Beagle sailed', 'Swan sank', 'The *Swan* sank.'],
  ['*Beagle* sailed.', 'Beagle', 'The Beagle', 'The *Beagle* sailed.'],
  ['Ask [[Ann]] now.', 'Ann now', 'Ann again now', 'Ask [[Ann]] again now.'],
  ['Ask her now.', 'her now', '[[Ann]] **right now**', 'Ask [[Ann]] **right now**.'],
  ['The *old* lamp.', '*old*', 'old', 'The old lamp.'],
  ['It was late. Then dawn.', 'late. Then', '1889. Then', 'It was 1889. Then dawn.'],
  ['Rank one here.', 'one', '# 1', 'Rank # 1 here.'],
])

cases('what differs only in typography is no change', [
  ['“It’s late”—go…', '“It’s late”—go…', `"It's late" -- go...`, 'no change'],
  ['“It’s late”', `"It's late"`, `"It's late"`, 'no change'],
  ['"It\'s late"', `"It's late"`, '“It’s late”', 'no change'],
  ['The *old* lamp.', 'The old lamp', 'The old lamp', 'no change'],
  ['“One.” “Two.” "Three."', '"Three."', '“Three.”', '“One.” “Two.” “Three.”'],
])

cases('deleting leaves tidy spaces and no empty paragraph', [
  ['The old lamp.', 'old', '', 'The lamp.'],
  ['The old lamp.', ' old ', '', 'The lamp.'],
  ['The old lamp.', ' old ', 'new', 'The new lamp.'],
  ['The old lamp.', 'old', ' new ', 'The new lamp.'],
  ['It burned brightly.', 'brightly', '', 'It burned.'],
  ['“Well then go.”', 'Well then', '', '“go.”'],
  ['Oil and wick.', 'and', ', or', 'Oil, or wick.'],
  ['One. Two.', 'One.', '', 'Two.'],
  ['One.\n\nTwo.\n\nThree.', 'Two.', '', 'One.\n\nThree.'],
  ['# One\n\nTwo. Three.', '# One\n\nTwo.', '', 'Three.'],
  ['One. Two.\n\nThree. Four.', 'Two.\n\nThree.', '', 'One.\n\nFour.'],
  ['Only.', 'Only.', '', ''],
])

cases('paragraphs can be added, split, joined and restyled', [
  ['One.\n\nThree.', 'One.', 'One.\n\nTwo.', 'One.\n\nTwo.\n\nThree.'],
  ['Two.', 'Two.', '# One\n\nTwo.', '# One\n\nTwo.'],
  ['He left. She stayed.', 'left. She', 'left.\n\nShe', 'He left.\n\nShe stayed.'],
  ['He left. She stayed.', 'She', '\n\nShe', 'He left.\n\nShe stayed.'],
  ['He left.\n\nShe stayed.', 'left.\n\nShe', 'left and she', 'He left and she stayed.'],
  ['> He left. She stayed.', 'left. She', 'left.\n\nShe', '> He left.\n>\n> She stayed.'],
  ['Dawn', 'Dawn', '## Dawn', '## Dawn'],
  ['## Dawn', '## Dawn', 'Dawn', 'Dawn'],
])

function refusal(doc, edits) {
  try {
    editText(doc, edits, direct())
  } catch (error) {
    return error.message
  }
}

test('a refusal says how to correct the call', (t) => {
  const doc = note('The sea was calm.\n\nThe keeper climbed the stairs slowly.\n\nThe sea rose.')
  t.match(
    refusal(doc, [{ find: 'keeper went up the stairs', replace: '' }]),
    /not in the note.*nearest passage is “.*keeper climbed the stairs/,
  )
  t.match(
    refusal(doc, [{ find: 'sea', replace: 'tide' }]),
    /2 times: “The sea was calm.”; “The sea rose.”.*"all"/,
  )
  t.match(refusal(note(''), [{ find: 'sea', replace: '' }]), /The note is empty/)
  t.match(
    refusal(doc, [
      { find: 'calm', replace: 'flat' },
      { find: 'gulls', replace: '' },
    ]),
    /^Edit 2: “gulls”/,
  )
  t.end()
})

test('several edits see the note as it stands, or else the edits before them', (t) => {
  const doc = note('Ann met Eve at the mill.')
  const change = editText(
    doc,
    [
      { find: 'Ann', replace: 'Eve' },
      { find: 'Eve', replace: 'Ann' },
      { find: 'mill', replace: 'old pier' },
      { find: 'old pier', replace: 'old quay' },
    ],
    direct(),
  )
  t.equal(markdown(doc), 'Eve met Ann at the old quay.')
  revertText(doc, stored(change), byHand())
  t.equal(markdown(doc), 'Ann met Eve at the mill.')
  t.end()
})

test('an edit of a pending suggestion revises it, and other suggestions stay separate', (t) => {
  const doc = note('The dog sat. The sun set.')
  const [first, second, third] = [suggested(), suggested(), direct()]
  editText(
    doc,
    [
      { find: 'dog', replace: 'cat' },
      { find: 'sun', replace: 'moon' },
    ],
    first,
  )
  editText(doc, [{ find: 'cat', replace: 'bird' }], second)
  t.deepEqual(pendingIds(doc), [`${second.op}.1`, `${first.op}.2`])
  editText(doc, [{ find: 'moon', replace: 'star' }], third)
  t.equal(
    markdown(doc, 'settled'),
    'The dog sat. The sun set.',
    'a direct edit decides nothing for the person',
  )

  const resolved = resolveSuggestions(doc, 'accept', [`${second.op}.1`, 'gone.1'], byHand())
  t.deepEqual(
    resolved.map(({ origin }) => origin),
    [second.op],
  )
  t.equal(markdown(doc, 'settled'), 'The bird sat. The sun set.')
  const marked = asEditorReads(doc).firstChild.child(1)
  t.deepEqual(stored(marked), {
    type: 'text',
    text: 'bird',
    marks: [{ type: 'authored', attrs: { op: second.op, ai: true } }],
  })
  t.end()
})

test('matched spans change only when what is matched does', (t) => {
  const doc = note('The dog sat.\n\nThe sun set.')
  const edits = [
    { find: 'dog sat', replace: '' },
    { find: 'moon', replace: '' },
  ]
  const before = matchedSpans(doc, edits)
  t.equal(before[1], '')
  new Person(doc).type('The |dog', 'old ')
  t.deepEqual(matchedSpans(doc, edits), before)
  new Person(doc).type('sun |set', 'and the dog sat ')
  t.notEqual(matchedSpans(doc, edits)[0], before[0])
  t.end()
})
