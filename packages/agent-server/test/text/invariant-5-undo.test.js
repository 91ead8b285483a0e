import assert from 'node:assert/strict'
import fc from 'fast-check'
import test from 'tape'
import { readBlocks, resolveSuggestions, revertText } from '#src/text/index.js'
import {
  act,
  addingOnly,
  anyAction,
  anyBlocks,
  anyEditing,
  digitsOf,
  holds,
  isSubsequence,
  lettersOf,
  perform,
} from './arbitraries.js'
import { byHand, direct, fork, note, pendingIds, stored, suggested, textOf, unmarkedText } from './notes.js'

const stamp = fc.constantFrom(direct, suggested)
const stateOf = (doc) => [readBlocks(doc, 'settled'), readBlocks(doc, 'proposed'), pendingIds(doc)]
const sorted = (text) => [...lettersOf(text)].sort().join('')

const event = fc.oneof(
  { weight: 3, arbitrary: fc.record({ action: anyAction, makeStamp: stamp }) },
  { weight: 1, arbitrary: fc.record({ decision: fc.constantFrom('accept', 'reject'), one: fc.boolean() }) },
)

function changesOf(doc, { action, makeStamp, decision, one }) {
  if (action) return [act(doc, action, makeStamp()) ?? []].flat()
  return resolveSuggestions(doc, decision, one ? pendingIds(doc).slice(-1) : undefined, byHand()).map(
    ({ change }) => change,
  )
}

/** Reverts newest first, as the ledger does, and returns what would redo it. */
function revertAll(doc, changes) {
  const stamp = byHand()
  const results = changes.toReversed().map((change) => revertText(doc, stored(change), stamp))
  return { changes: results.map(({ change }) => change), left: results.flatMap(({ left }) => left) }
}

test('invariant 5: where nobody has edited', (t) =>
  holds(
    t,
    'undo and redo are exact, again and again, across restarts',
    [anyBlocks, fc.array(event, { minLength: 1, maxLength: 4 })],
    (blocks, events) => {
      let doc = note(blocks)
      const before = stateOf(doc)
      let changes = events.flatMap((event) => changesOf(doc, event))
      const after = stateOf(doc)
      for (const expected of [before, after, before, after]) {
        doc = fork(doc)
        const reverted = revertAll(doc, changes)
        assert.deepEqual(stateOf(doc), expected)
        assert.deepEqual(reverted.left, [])
        changes = reverted.changes
      }
    },
  ))

test('invariant 5: after typing, splits, joins and style changes', (t) =>
  holds(
    t,
    'undo leaves the old text and the typing, and says if it is unsure',
    [anyBlocks, anyAction, stamp, addingOnly],
    (blocks, action, makeStamp, editing) => {
      let doc = note(blocks)
      const original = textOf(doc)
      const change = act(doc, action, makeStamp())
      fc.pre(change !== undefined)
      perform(doc, editing)
      const typed = digitsOf(textOf(doc))
      doc = fork(doc)
      const { left } = revertAll(doc, [change])
      assert.equal(digitsOf(textOf(doc)), typed)
      assert.deepEqual(pendingIds(doc), [])
      assert.equal(sorted(textOf(doc)), sorted(original))
      if (left.length === 0) assert.equal(lettersOf(textOf(doc)), lettersOf(original))
    },
  ))

test('invariant 5: after any editing', (t) =>
  holds(
    t,
    'neither undo nor redo takes a character of a person’s',
    [anyBlocks, anyAction, stamp, anyEditing, anyEditing],
    (blocks, action, makeStamp, ...sessions) => {
      let doc = note(blocks)
      let change = act(doc, action, makeStamp())
      fc.pre(change !== undefined)
      for (const editing of sessions) {
        perform(doc, editing)
        doc = fork(doc)
        const theirs = unmarkedText(doc)
        change = revertText(doc, stored(change), byHand()).change
        assert.ok(isSubsequence(theirs, unmarkedText(doc)))
      }
    },
  ))

test('invariant 5: an older change undone alone', (t) =>
  holds(
    t,
    'takes nothing of a person’s, and can be redone',
    [anyBlocks, anyAction, anyAction],
    (blocks, first, second) => {
      const doc = note(blocks)
      const change = act(doc, first, direct())
      fc.pre(change !== undefined)
      act(doc, second, direct())
      const [before, theirs] = [stateOf(doc), unmarkedText(doc)]
      const undone = revertAll(doc, [change])
      assert.ok(isSubsequence(theirs, unmarkedText(doc)))
      revertAll(doc, undone.changes)
      assert.deepEqual(stateOf(doc), before)
    },
  ))
