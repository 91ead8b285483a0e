import fc from 'fast-check'
import test from 'tape'
import { compare } from '../../app/src/lib/versions/compare.ts'

/** One side of a comparison, put together again. */
function side(passages, without) {
  const texts = passages.flatMap(({ same, changed }) => {
    const kept = changed?.filter(({ kind }) => kind !== without).map(({ text }) => text)
    return same ?? (kept.length > 0 ? [kept.join('')] : [])
  })
  return texts.join('\n\n')
}

const changes = (before, after) =>
  compare(before, after)
    .flatMap(({ changed = [] }) => changed)
    .filter(({ kind }) => kind !== 'same')
    .map(({ kind, text }) => (kind === 'added' ? `+${text}` : `-${text}`))

test('a comparison holds both texts exactly', (t) => {
  const word = fc.constantFrom('tide', 'the', ' ', ' ', '.', '“', '灯台', '👩‍🚀', '\n')
  const text = fc.array(fc.string({ unit: word, minLength: 1, maxLength: 8 }), { maxLength: 6 })
  const holdsBoth = fc.property(text, text, (before, after) => {
    const passages = compare(before, after)
    return side(passages, 'added') === before.join('\n\n') && side(passages, 'removed') === after.join('\n\n')
  })
  t.doesNotThrow(() => fc.assert(holdsBoth, { seed: 1, numRuns: 500 }))
  t.end()
})

test('only the words that differ are marked, and a phrase stays a phrase', (t) => {
  t.deepEqual(changes(['A cold grey dawn.'], ['A warm red dawn.']), ['-cold grey', '+warm red'])
  t.deepEqual(changes(['我喜欢大海。'], ['我讨厌大海。']), ['-喜欢', '+讨厌'])
  t.end()
})

test('a long note that was rewritten throughout is still shown whole', (t) => {
  const note = (word) => Array.from({ length: 400 }, (_, n) => `${word}${n} `.repeat(50))
  const passages = compare(note('old'), note('new'))
  t.ok(side(passages, 'added') === note('old').join('\n\n'))
  t.ok(side(passages, 'removed') === note('new').join('\n\n'))
  t.end()
})
