import test from 'tape'
import { editText, resolveSuggestions, revertText, writeText } from '#src/text/index.js'
import {
  blocks,
  byHand,
  direct,
  fork,
  markdown,
  note,
  pendingIds,
  Person,
  stored,
  suggested,
} from './notes.js'

const source = 'The sea was calm.\n\nThe old dog sat by the lamp.\n\nNight fell.'
const edit = (find, replace) => (doc) => editText(doc, [{ find, replace }], direct())
const dogToCat = edit('dog', 'cat')

function undone(title, change, editing, expected, remark) {
  test(`undo ${title}`, (t) => {
    const doc = note(source)
    const made = stored(change(doc))
    editing(new Person(doc))
    const restarted = fork(doc)
    const { left } = revertText(restarted, made, byHand())
    t.equal(markdown(restarted), expected)
    t.match(left.join(' '), remark ?? /^$/)
    t.end()
  })
}

undone('after typing elsewhere', dogToCat, (ada) => ada.type('|The sea', 'Look. '), `Look. ${source}`)
undone(
  'after typing that begins like the new word',
  dogToCat,
  (ada) => ada.type('old |cat', 'cosy '),
  source.replace('dog', 'cosy dog'),
  /“dog” was put back/,
)
undone(
  'after a split, a join and a new style',
  dogToCat,
  (ada) => ada.split('The |old').join('|Night').restyle('|old', 'quote'),
  'The sea was calm.\n\nThe\n\n> old dog sat by the lamp.Night fell.',
)
undone(
  'leaves a word that was rewritten by hand',
  dogToCat,
  (ada) => ada.delete('|cat', 'cat|').type('old |', 'fox'),
  source.replace('dog', 'fox'),
  /“dog” was not put back/,
)
undone(
  'does not put a word into another paragraph',
  dogToCat,
  (ada) => ada.delete('calm.|', 'lamp.|'),
  'The sea was calm.\n\nNight fell.',
  /“dog” was not put back/,
)
undone(
  'of a deleted paragraph keeps it apart from new typing',
  edit('The old dog sat by the lamp.', ''),
  (ada) => ada.type('calm.|', ' Too calm.'),
  source.replace('calm.', 'calm. Too calm.'),
  /put back among later edits/,
)
undone(
  'keeps what was typed in a new paragraph',
  (doc) => writeText(doc, blocks('Dawn came.\n\nBirds sang.'), 'end', direct()),
  (ada) => ada.type('Dawn |came', 'Mine.'),
  `${source}\n\nMine.`,
  /“Mine.” was typed inside/,
)

test('a suggestion that was accepted is undone by way of its acceptance', (t) => {
  const doc = note(source)
  const stamp = suggested()
  const change = editText(doc, [{ find: 'dog', replace: 'cat' }], stamp)
  const [accepted] = resolveSuggestions(doc, 'accept', undefined, byHand())
  t.match(revertText(doc, change, byHand()).left[0], /“cat” was left/)
  t.equal(markdown(doc), source.replace('dog', 'cat'))

  revertText(doc, accepted.change, byHand())
  t.deepEqual(pendingIds(doc), [`${stamp.op}.1`])
  t.deepEqual(revertText(doc, change, byHand()).left, [])
  t.equal(markdown(doc), source)
  t.end()
})

test('undo tells twin paragraphs apart', (t) => {
  const doc = note('Nevermore, it said.\n\nNevermore, it said again.\n\nNevermore, it said.')
  const change = edit('again', '')(doc)
  new Person(doc).type('|Nevermore', 'Nevermore, it said. ')
  revertText(doc, stored(change), byHand())
  t.equal(
    markdown(doc),
    'Nevermore, it said. Nevermore, it said.\n\nNevermore, it said again.\n\nNevermore, it said.',
  )
  t.end()
})
