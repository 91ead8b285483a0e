import assert from 'node:assert/strict'
import { fragmentName } from '@inkwarden/protocol/document'
import fc from 'fast-check'
import test from 'tape'
import * as Y from 'yjs'
import { editText, readBlocks, writeText } from '#src/text/index.js'
import { act, anyAction, anyBlocks, digitsOf, holds, lettersOf, onlyTyping, perform } from './arbitraries.js'
import { asEditorReads, byHand, direct, fork, note, Person, pull, suggested, textOf } from './notes.js'

const names = 'alder birch cedar damson elm fir gorse hazel ivy juniper larch maple'.split(' ')
const marks = fc.subarray([
  { type: 'link', attrs: { href: 'https://example.org' } },
  { type: 'bold' },
  { type: 'underline' },
])
const sentence = fc
  .array(fc.record({ marks, changed: fc.boolean() }), { minLength: 2, maxLength: names.length })
  .map((list) => list.map((word, at) => ({ ...word, text: names[at] })))
const stamp = fc.constantFrom(direct, suggested)

function edited(words, makeStamp, between) {
  const content = words.flatMap(({ text, marks }) => [
    { type: 'text', text, marks },
    { type: 'text', text: ' ' },
  ])
  const doc = note([{ type: 'paragraph', content }])
  const result = between(doc)
  const find = words.map(({ text }) => text).join(' ')
  const replace = words.map(({ text, changed }) => (changed ? text.toUpperCase() : text)).join(' ')
  editText(doc, [{ find, replace }], makeStamp())
  return { doc, replace, result }
}

const firstText = (doc) => doc.getXmlFragment(fragmentName).get(0).get(0)

test('invariant 4: words that do not differ', (t) =>
  holds(t, 'keep their marks and their anchors', [sentence, stamp], (words, makeStamp) => {
    const kept = words.filter(({ changed }) => !changed)
    const {
      doc,
      replace,
      result: anchors,
    } = edited(words, makeStamp, (doc) =>
      kept.map(({ text }) =>
        Y.createRelativePositionFromTypeIndex(firstText(doc), textOf(doc).indexOf(text)),
      ),
    )
    assert.equal(textOf(doc), `${replace} `)
    const block = asEditorReads(doc).firstChild
    kept.forEach(({ text, marks }, at) => {
      const { index } = Y.createAbsolutePositionFromRelativePosition(anchors[at], doc)
      assert.equal(block.textBetween(index, index + text.length), text)
      assert.deepEqual(
        block.nodeAt(index).marks.map(({ type }) => type.name),
        marks.map(({ type }) => type),
      )
    })
  }))

test('invariant 4: a keystroke at the same moment', (t) =>
  holds(t, 'stays in the word it was typed in', [sentence, stamp, fc.nat()], (words, makeStamp, at) => {
    const { text, changed } = words[at % words.length]
    fc.pre(!changed)
    const { doc, replace, result: tab } = edited(words, makeStamp, fork)
    new Person(tab).type(`${text[0]}|${text.slice(1)} `, '7')
    pull(doc, tab)
    assert.equal(textOf(doc), `${replace.replace(text, `${text[0]}7${text.slice(1)}`)} `)
  }))

test('invariant 4: typing that races any suggestion', (t) =>
  holds(
    t,
    'is all there, and changes nothing else',
    [anyBlocks, anyAction, onlyTyping],
    (blocks, action, typing) => {
      // Text after a line break or footnote is an element of its own, which a split has to copy. See docs/text.md.
      const doc = note(
        blocks.map((block) => ({ ...block, content: block.content?.filter(({ text }) => text) })),
      )
      const tab = fork(doc)
      act(doc, action, suggested())
      const [proposed, settled] = [textOf(doc), textOf(doc, 'settled')]
      perform(tab, typing)
      pull(doc, tab)
      asEditorReads(doc)
      assert.equal(digitsOf(textOf(doc)), digitsOf(textOf(tab)))
      assert.equal(lettersOf(textOf(doc)), lettersOf(proposed))
      assert.equal(lettersOf(textOf(doc, 'settled')), lettersOf(settled))
    },
  ))

test('invariant 4: any edit', (t) =>
  holds(
    t,
    'leaves a note the editor can read, with distinct ids',
    [anyBlocks, fc.array(fc.tuple(anyAction, stamp), { maxLength: 3 })],
    (blocks, actions) => {
      const doc = note(blocks)
      for (const [action, makeStamp] of actions) act(doc, action, makeStamp())
      const read = asEditorReads(doc)
      const ids = read.children.map(({ attrs }) => attrs.id)
      assert.equal(new Set(ids.filter(Boolean)).size, ids.length)
      assert.ok(!read.textContent.includes('\ufffd'))
    },
  ))

test('invariant 4: restoring a version', (t) =>
  holds(
    t,
    'gives exactly that version',
    [anyBlocks, fc.array(fc.tuple(anyAction, stamp), { maxLength: 3 })],
    (blocks, actions) => {
      const doc = note(blocks)
      const version = readBlocks(doc, 'settled')
      for (const [action, makeStamp] of actions) act(doc, action, makeStamp())
      writeText(doc, version, 'replace', byHand())
      assert.deepEqual(readBlocks(doc, 'settled'), version)
      assert.deepEqual(readBlocks(doc, 'proposed'), version)
    },
  ))
