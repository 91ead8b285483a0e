import assert from 'node:assert/strict'
import fc from 'fast-check'
import test from 'tape'
import { readBlocks, resolveSuggestions, writeText } from '#src/text/index.js'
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
  blocks as parse,
  byHand,
  direct,
  fork,
  note,
  pendingIds,
  pull,
  suggested,
  textOf,
  withoutIds,
} from './notes.js'

const actions = fc.array(anyAction, { minLength: 1, maxLength: 3 })
const decision = fc.constantFrom('accept', 'reject')

function resolved(doc, decision, batches = [undefined]) {
  const copy = fork(doc)
  for (const ids of batches) resolveSuggestions(copy, decision, ids, byHand())
  assert.deepEqual(pendingIds(copy), [])
  return copy
}

const blocksOf = (doc) => readBlocks(doc, 'settled')

test('invariant 6: suggestions, also over one another', (t) =>
  holds(
    t,
    'reject to the original and accept to the direct edit, together or singly',
    [anyBlocks, actions, fc.boolean()],
    (blocks, actions, backwards) => {
      const doc = note(blocks)
      const [original, edited] = [blocksOf(doc), fork(doc)]
      for (const action of actions) {
        act(doc, action, suggested())
        act(edited, action, direct())
      }
      assert.deepEqual(readBlocks(doc, 'settled'), original)
      assert.deepEqual(withoutIds(readBlocks(doc, 'proposed')), withoutIds(blocksOf(edited)))
      const singly = pendingIds(doc).map((id) => [id])
      for (const batches of [undefined, backwards ? singly.reverse() : singly]) {
        assert.deepEqual(blocksOf(resolved(doc, 'reject', batches)), original)
        assert.deepEqual(blocksOf(resolved(doc, 'accept', batches)), readBlocks(doc, 'proposed'))
      }
    },
  ))

test('invariant 6: a direct edit over suggestions', (t) =>
  holds(t, 'accepts to both edits', [anyBlocks, anyAction, anyAction], (blocks, first, second) => {
    const doc = note(blocks)
    const edited = fork(doc)
    act(doc, first, suggested())
    act(doc, second, direct())
    for (const action of [first, second]) act(edited, action, direct())
    assert.deepEqual(withoutIds(blocksOf(resolved(doc, 'accept'))), withoutIds(blocksOf(edited)))
  }))

test('invariant 6: what a person types in and around suggestions', (t) =>
  holds(
    t,
    'survives either choice',
    [anyBlocks, actions, addingOnly, decision],
    (blocks, actions, editing, decision) => {
      const doc = note(blocks)
      for (const action of actions) act(doc, action, suggested())
      const expected = textOf(doc, decision === 'accept' ? 'proposed' : 'settled')
      perform(doc, editing)
      const typed = digitsOf(asEditorReads(doc).textContent)
      const result = textOf(resolved(doc, decision))
      assert.equal(digitsOf(result), typed)
      assert.equal(lettersOf(result), lettersOf(expected))
    },
  ))

test('invariant 6: typing that races a decision', (t) =>
  holds(
    t,
    'is kept, and never turns other text into a suggestion',
    [anyBlocks, anyAction, onlyTyping, decision, decision],
    (blocks, action, typing, first, second) => {
      const doc = note(blocks)
      act(doc, action, suggested())
      const tab = fork(doc)
      resolveSuggestions(doc, first, undefined, byHand())
      const expected = lettersOf(textOf(doc))
      perform(tab, typing)
      pull(doc, tab)
      assert.equal(lettersOf(textOf(resolved(doc, second))), expected)
    },
  ))

test('invariant 6: taking back a suggested paragraph start next to a scene break', (t) => {
  const sequences = [
    ['One two three', 'One\n\n* * *\n\ntwo three', 'One\n\n* * *\n\nFour\n\n* * *'],
    ['One two three', '* * *\n\nOne', '* * *'],
    ['One two three\n\n* * *', 'One two three\n\nfour five', 'One two three four five'],
  ]
  for (const [source, ...rewrites] of sequences) {
    const doc = note(source)
    const original = blocksOf(doc)
    for (const text of rewrites) writeText(doc, parse(text), 'replace', suggested())
    t.deepEqual(withoutIds(blocksOf(resolved(doc, 'accept'))), withoutIds(blocksOf(note(rewrites.at(-1)))))
    t.deepEqual(blocksOf(resolved(doc, 'reject')), original)
  }
  t.end()
})
