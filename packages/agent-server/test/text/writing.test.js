import { editorJson, fragmentName, schema } from '@inkwarden/protocol/document'
import test from 'tape'
import { prosemirrorJSONToYDoc } from 'y-prosemirror'
import * as Y from 'yjs'
import {
  checkShape,
  countDocWords,
  countWords,
  cursorAfter,
  editText,
  previewDiff,
  readBlocks,
  writeText,
} from '#src/text/index.js'
import {
  asEditorReads,
  blocks,
  byHand,
  direct,
  markdown,
  note,
  pendingIds,
  stored,
  suggested,
} from './notes.js'

const idsOf = (doc) => readBlocks(doc, 'proposed').map(({ attrs }) => attrs.id)
const everything =
  '# Dawn\n\nAsk [[Ann]] *now*,\\\nor **see**^[A note.] [this](https://example.org).\n\n* * *\n\n- Oil'

test('a note is laid out as y-prosemirror lays it out', (t) => {
  const doc = note(everything)
  const read = readBlocks(doc, 'settled')
  const json = { type: 'doc', content: read.map(editorJson) }
  t.ok(asEditorReads(doc).eq(schema.nodeFromJSON(json)))
  const theirs = prosemirrorJSONToYDoc(schema, json, fragmentName)
  t.equal(doc.getXmlFragment(fragmentName).toString(), theirs.getXmlFragment(fragmentName).toString())
  t.deepEqual(stored(readBlocks(theirs, 'settled')), read)
  t.end()
})

test('text is added at either end, and an empty note keeps no blank paragraph', (t) => {
  for (const makeStamp of [direct, suggested]) {
    const doc = note('')
    writeText(doc, blocks('## Two\n\nIt’s three.'), 'end', makeStamp())
    writeText(doc, blocks('One.'), 'start', makeStamp())
    writeText(doc, blocks(`"Ann's four."`), 'end', makeStamp())
    t.equal(markdown(doc), 'One.\n\n## Two\n\nIt’s three.\n\n“Ann’s four.”')
    t.equal(readBlocks(doc, 'proposed').length, 4)
  }
  t.end()
})

test('replacing a note keeps its blocks, and suggests each changed passage separately', (t) => {
  const doc = note(
    '“The sea was calm.”\n\nThe <u>keeper</u> climbed the stairs.\n\nA gull cried.\n\nThe lamp burned all night.',
  )
  const [sea, keeper, , lamp] = idsOf(doc)
  const text =
    '"The sea was calm."\n\nThe wind rose.\n\nThe keeper ran up the stairs.\n\nThe lamp burned all night.\n\nThen dawn.'
  writeText(doc, blocks(text), 'replace', suggested())
  t.equal(
    markdown(doc),
    text.replace('"The sea was calm."', '“The sea was calm.”').replace('keeper', '<u>keeper</u>'),
  )
  const ids = idsOf(doc)
  t.deepEqual([ids[0], ids[2], ids[3]], [sea, keeper, lamp])
  t.ok(pendingIds(doc).length >= 3)
  t.equal(writeText(doc, blocks(text), 'replace', direct()), undefined, 'the same text again is no change')
  t.end()
})

test('a person’s replacement is taken as it is', (t) => {
  const doc = note('“It’s late.” “Go.”')
  writeText(doc, blocks(`"It's late." “Go.”`), 'replace', byHand())
  t.equal(markdown(doc), `"It's late." “Go.”`)
  t.end()
})

test('a change stores its neighbourhood, not the note', (t) => {
  const sentences = Array.from({ length: 2_000 }, (_, at) => `Lamp ${at} burned.`)
  for (const separator of ['\n\n', ' ']) {
    const change = editText(
      note(sentences.join(separator)),
      [{ find: 'Lamp 999', replace: 'Fire 999' }],
      direct(),
    )
    t.ok(JSON.stringify(change).length < 1_500)
  }
  t.end()
})

test('words are counted as a word processor counts them', (t) => {
  const counts = [
    '',
    '* * *',
    'It’s a well-known café.',
    'Wait—no--go',
    '灯台守は、OK。',
    '철수는 왔다',
    '1,500 km',
  ]
  t.deepEqual(counts.map(countWords), [0, 0, 4, 3, 5, 2, 2])
  const doc = note('One two.\n\nThree.')
  writeText(doc, blocks('Four five.'), 'end', suggested())
  t.equal(countDocWords(doc), 3)
  t.end()
})

test('a preview shows the changed words and a little around them', (t) => {
  const filler = 'The sea was calm. '.repeat(20).trim()
  const parts = previewDiff(blocks(`${filler}\n\nThe dog sat.`), blocks(`${filler}\n\nThe cat sat.\n\nDawn.`))
  t.match(parts[0].text, /^… [^…]{40,80}$/)
  t.deepEqual(parts.slice(1), [
    { kind: 'removed', text: 'dog' },
    { kind: 'added', text: 'cat' },
    { kind: 'same', text: ' sat.' },
    { kind: 'added', text: '\n\nDawn.' },
  ])
  t.deepEqual(previewDiff(blocks(filler), blocks(filler)), [])
  t.deepEqual(
    previewDiff(blocks('Dawn'), blocks('# Dawn')).map(({ kind }) => kind),
    ['removed', 'added'],
  )
  t.end()
})

test('the cursor stands after the last new word', (t) => {
  const doc = note('One.\n\nThe dog sat.')
  const change = editText(doc, [{ find: 'dog', replace: 'heron' }], direct())
  const { type, index } = Y.createAbsolutePositionFromRelativePosition(
    Y.decodeRelativePosition(cursorAfter(doc, change)),
    doc,
  )
  t.deepEqual([type, index], [doc.getXmlFragment(fragmentName).get(1).get(0), 'The heron'.length])
  t.end()
})

test('a document that the schema cannot read is refused', (t) => {
  const footnoteIn = (fragment) => fragment.querySelector('footnote')
  const spoilers = {
    'an unknown block': (fragment) => fragment.push([new Y.XmlElement('table')]),
    'text outside a block': (fragment) => fragment.push([new Y.XmlText('loose')]),
    'a nested block': (fragment) => fragment.get(0).push([new Y.XmlElement('paragraph')]),
    'an unknown style': (fragment) => fragment.get(0).setAttribute('style', 'banner'),
    'an unknown mark': (fragment) => fragment.get(0).get(0).format(0, 1, { blink: {} }),
    'a link to nowhere': (fragment) => fragment.get(0).get(0).format(0, 1, { link: {} }),
    'an embed': (fragment) => fragment.get(0).get(0).insertEmbed(0, { image: 'x' }),
    'a mark in a footnote': (fragment) => footnoteIn(fragment).get(0).format(0, 1, { bold: {} }),
    'a node in a footnote': (fragment) => footnoteIn(fragment).push([new Y.XmlElement('footnote')]),
    'other data': (fragment) => fragment.doc.getMap('extra').set('key', 1),
  }
  for (const [name, spoil] of Object.entries(spoilers)) {
    const doc = note(everything)
    spoil(doc.getXmlFragment(fragmentName))
    t.throws(() => checkShape(doc), { code: 'bad_request' }, name)
  }
  t.end()
})
