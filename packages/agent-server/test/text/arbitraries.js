import fc from 'fast-check'
import { editText, plainText, readBlocks, writeText } from '#src/text/index.js'
import { fromMarkdown, toMarkdown } from '#src/text/markdown.js'
import { asEditorReads, fork, Person, positional, resolveLink } from './notes.js'

/** PROPERTY_RUNS=5000 for a long run. */
const settings = {
  seed: Number(process.env.PROPERTY_SEED ?? 1889),
  numRuns: Number(process.env.PROPERTY_RUNS ?? 50),
}

export function holds(t, claim, arbitraries, check) {
  const { failed, counterexample, errorInstance, numRuns } = fc.check(
    fc.property(...arbitraries, check),
    settings,
  )
  t.ok(!failed, `${claim} (${numRuns} cases)`)
  if (failed)
    t.comment(
      `${JSON.stringify(counterexample, (_, value) => (typeof value === 'function' ? value.name : value))}\n${errorInstance?.stack}`,
    )
  t.end()
}

/** Few words, so that they repeat and begin alike. No digits: those are what people type. */
const vocabulary = [
  ...'the the a cat cathedral coat keeper lamp sea was climbed slowly and of Ann Anna stairs light'.split(
    ' ',
  ),
  ...['didn’t', 'night.', 'storm,', '“Go”', 'café', '灯台', '猫が', '👩‍👩‍👧', '𠮷野', '😀', '😁'],
]
const word = fc.constantFrom(...vocabulary)
const words = (maxLength) => fc.array(word, { minLength: 1, maxLength }).map((list) => list.join(' '))
const often = (weight, arbitrary) => ({ weight, arbitrary })

const marks = fc.oneof(
  often(4, fc.constant([])),
  often(
    1,
    fc.subarray([{ type: 'noteLink', attrs: { note: 'ann00000' } }, { type: 'bold' }, { type: 'italic' }]),
  ),
)
const inline = fc.oneof(
  often(12, fc.record({ type: fc.constant('text'), text: words(8), marks })),
  often(1, fc.constantFrom({ type: 'hardBreak' }, { type: 'footnote', attrs: { text: 'A note.' } })),
)
const style = fc.constantFrom('body', 'body', 'body', 'heading1', 'quote', 'bullet')
const paragraph = fc.tuple(style, fc.array(inline, { maxLength: 4 })).map(([style, content]) => ({
  type: 'paragraph',
  attrs: { style, indent: 0 },
  content: content.flatMap((part, at) => (at > 0 && part.text ? [{ type: 'text', text: ' ' }, part] : part)),
}))
const block = fc.oneof(often(10, paragraph), often(1, fc.constant({ type: 'sceneBreak' })))

export const anyBlocks = fc.array(block, { minLength: 1, maxLength: 6 })

const number = fc.noBias(fc.nat(9999))
const pick = (list, at) => list[at % list.length]

const rewording = fc.array(
  fc.tuple(
    number,
    fc.nat(3),
    fc.oneof(
      often(6, words(3)),
      often(3, fc.constant('')),
      often(2, fc.constantFrom('\n\n', '**sea**', '\n\n* * *\n\n', '\n\n# Ann')),
    ),
  ),
  { minLength: 1, maxLength: 3 },
)

function reword(text, changes) {
  const parts = text.split(/(?<=\s)(?=\S)/)
  for (const [at, count, insert] of changes)
    parts.splice(at % (parts.length + 1), count, ...(insert ? [` ${insert} `] : []))
  return parts.join('').replace(/ +/g, ' ')
}

const quotedEdit = fc.record({ at: number, length: fc.integer({ min: 1, max: 12 }), rewording })

/** What a model does, to be carried out by `act`. */
export const anyAction = fc.oneof(
  often(5, fc.record({ edits: fc.array(quotedEdit, { minLength: 1, maxLength: 2 }) })),
  often(1, fc.record({ where: fc.constantFrom('end', 'start', 'replace'), blocks: anyBlocks })),
  often(2, fc.record({ where: fc.constant('replace'), rewording })),
)

/** Returns the change, if the action makes one. */
export function act(doc, action, stamp) {
  const current = readBlocks(doc, 'proposed')
  if (action.blocks) return writeText(doc, action.blocks, action.where, stamp)
  if (action.where) {
    const text = toMarkdown(current, { titleOf: () => 'Ann', forModel: true })
    return writeText(doc, fromMarkdown(reword(text, action.rewording), { resolveLink }), 'replace', stamp)
  }
  const parts = plainText(current).split(/(?<=\s)(?=\S)/)
  const edits = action.edits.flatMap(({ at, length, rewording }) => {
    const find = parts
      .slice(at % parts.length, (at % parts.length) + length)
      .join('')
      .trim()
    return find ? { find, replace: reword(find, rewording), all: true } : []
  })
  // The first edit may take away what the second quotes, and a refused call leaves its document unusable.
  try {
    editText(fork(doc), edits, stamp)
  } catch (error) {
    if (error.code !== 'text_not_found' || !error.message.startsWith('Edit 2')) throw error
    edits.pop()
  }
  return editText(doc, edits, stamp)
}

const typing = fc.record({
  kind: fc.constant('type'),
  at: number,
  text: fc.constantFrom('1', '23', ' 456 ', '7 8'),
})
const mimicry = fc.record({
  kind: fc.constant('type'),
  at: number,
  text: fc.oneof(word, fc.constantFrom('c', 'co', 'the ')),
})
const reshaping = fc.record({ kind: fc.constantFrom('split', 'join', 'restyle'), at: number })
const deleting = fc.record({
  kind: fc.constant('delete'),
  at: number,
  length: fc.integer({ min: 1, max: 30 }),
})
const session = (...kinds) => fc.array(fc.oneof(...kinds), { minLength: 1, maxLength: 5 })

/** What a person does, to be carried out by `perform`: typing digits, also reshaping paragraphs, or anything. */
export const onlyTyping = session(typing)
export const addingOnly = session(typing, reshaping)
export const anyEditing = session(typing, mimicry, reshaping, deleting)

const graphemes = new Intl.Segmenter()

function carets(doc) {
  const positions = []
  const read = asEditorReads(doc)
  read.forEach((block, start) => {
    if (!block.isTextblock) return
    const text = positional(block)
    for (const { index } of graphemes.segment(text)) positions.push(start + 1 + index)
    positions.push(start + 1 + text.length)
  })
  return positions.filter((pos) => read.resolve(pos).parent.isTextblock)
}

export function perform(doc, actions) {
  const person = new Person(doc)
  for (const { kind, at, text, length } of actions) {
    const positions = carets(doc)
    if (positions.length === 0) return
    const position = pick(positions, at)
    if (kind === 'type') person.type(position, text)
    else if (kind === 'restyle') person.restyle(position, 'heading2')
    else if (kind === 'delete')
      person.delete(position, positions[(at % positions.length) + length] ?? position)
    else person[kind](position)
  }
}

export const digitsOf = (text) => [...text.replace(/\D/g, '')].sort().join('')
export const lettersOf = (text) => text.replace(/[\d\s]/g, '')

export function isSubsequence(part, whole) {
  let at = 0
  return part.split('').every((unit) => (at = whole.indexOf(unit, at) + 1) > 0)
}
