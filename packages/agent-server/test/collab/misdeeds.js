import fc from 'fast-check'
import * as Y from 'yjs'

const name = fc.constantFrom(
  ...'paragraph sceneBreak footnote hardBreak table style indent id text reveal'.split(' '),
  ...'bold link noteLink authored insertion deletion closed __proto__ constructor'.split(' '),
)
const value = fc.oneof(
  fc.constantFrom(null, {}, 'quote', 3, -1, true, 1n, [], { href: 'x' }, { op: 'a', ai: true }),
  fc.record(
    {
      id: fc.constant('a.1'),
      by: fc.constant('Ada'),
      joins: fc.jsonValue(),
      was: fc.jsonValue(),
      part: fc.anything({ withBigInt: true }),
    },
    { requiredKeys: ['id', 'by'] },
  ),
)
const content = fc.oneof(
  name.map((tag) => () => new Y.XmlElement(tag)),
  fc.string({ unit: fc.constantFrom(...'a \n\f\v\0\ufffc😀') }).map((text) => () => new Y.XmlText(text)),
  fc.constantFrom(
    () => new Y.Map(),
    () => new Y.Text('a'),
    () => new Y.XmlHook('a'),
    () => new Y.Doc(),
    () => 'a',
  ),
)

/** The root of the text, and every element and text in it. */
const partsOf = (doc) => [
  doc.getXmlFragment('text'),
  ...doc.getXmlFragment('text').createTreeWalker(() => true),
]

const acts = {
  insert: (part, at, { make }) =>
    part instanceof Y.Text ? part.insertEmbed(at, make()) : part.insert(at, [make()]),
  type: (part, at, { key, given }) => part.insert(at, 'a b', { [key]: given }),
  format: (part, at, { key, given }) => part.format(at, 2, { [key]: given }),
  delete: (part, at) => part.delete(at, 1),
  attribute: (part, _at, { key, given }) => part.setAttribute(key, given),
  nest: (part, _at, { key, make }) => part.setAttribute(key, make()),
  beside: ({ doc }, at, { key, given }) => doc.getMap(at % 2 ? 'closed' : key).set('a.1', given),
}

const act = fc
  .record({
    kind: fc.constantFrom(...Object.keys(acts)),
    where: fc.nat(20),
    at: fc.nat(20),
    key: name,
    given: value,
    make: content,
  })
  .map((choice) => {
    const perform = (doc) => {
      const parts = partsOf(doc)
      const part = parts[choice.where % parts.length]
      acts[choice.kind](part, choice.at % (part.length + 1), choice)
    }
    return Object.assign(perform, {
      [fc.toStringMethod]: () => `${fc.stringify({ ...choice, make: String(choice.make()?.nodeName) })}`,
    })
  })

/** Things that Yjs lets a client do to a note, whatever the schema says, and then perhaps damage to the bytes. */
export const misdeed = fc.record({
  acts: fc.array(act, { minLength: 1, maxLength: 3 }),
  damage: fc.array(fc.record({ at: fc.nat(), byte: fc.oneof(fc.nat(10), fc.nat(255)) }), { maxLength: 2 }),
})

/** The update that a client with a copy of `doc` would send after the deed. */
export function updateFrom(doc, { acts, damage = [] }) {
  let state = Y.encodeStateAsUpdate(doc)
  for (const perform of acts) {
    const copy = new Y.Doc()
    Y.applyUpdate(copy, state)
    try {
      perform(copy)
      state = Y.encodeStateAsUpdate(copy)
    } catch {
      // Yjs itself refuses some of them.
    }
  }
  const update = Y.diffUpdate(state, Y.encodeStateVector(doc))
  for (const { at, byte } of damage) update[at % update.length] = byte
  return update
}
