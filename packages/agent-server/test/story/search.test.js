import assert from 'node:assert/strict'
import fc from 'fast-check'
import test from 'tape'
import { fold, search, searchable } from '#src/story/search.js'
import { streamOf } from '#src/story/search-words.js'
import { countWords } from '#src/text/words.js'
import { fuzzing } from '../../../../test/support/fuzz.js'

const note = (title, text, more = {}) =>
  searchable({ id: title, title, aliases: [], synopsis: '', text, ...more })
const notes = [
  note('Quay', 'The ferry left at six.\nRenée didn’t wave; she had a red lamp.'),
  note('Inn', 'The lamp was red, and the cat slept on a catalogue.'),
  note('Mill', 'Nobody had lit the lamp.', { synopsis: 'The miller confesses.' }),
  note('Ada Marsh', 'Keeps the light.', { aliases: ['the Widow'] }),
  note('码头', '那天晚上下着大雨，她在等船。'),
  note('港', 'コーヒーと猫が好きです。'),
]
const run = (query, options, among = notes) => search(among, query, { offset: 0, limit: 10, ...options })
const titles = (...given) => run(...given).hits.map(({ title }) => title)
const marked = ({ passage, matches }) => matches.map(({ start, end }) => passage.slice(start, end))

test('words, phrases, exclusions and alternatives', (t) => {
  const cases = {
    'red lamp': ['Inn', 'Quay'],
    '"red lamp"': ['Quay'],
    '“red lamp': ['Quay'],
    'lamp -red': ['Mill'],
    'lamp -"red lamp"': ['Inn', 'Mill'],
    'ferry or cat': ['Inn', 'Quay'],
    'ferry OR lit red': ['Quay'],
    'lamp dragon': [],
    cata: [],
    '"six Renée"': [],
    '-lamp': [],
    ' .* ( ': [],
    '': [],
  }
  for (const [query, expected] of Object.entries(cases)) t.deepEqual(titles(query).sort(), expected, query)
  t.end()
})

test('case, accents and quotes do not matter, and the match is marked as it was written', (t) => {
  t.deepEqual(marked(run("RENEE didn't").hits[0]), ['Renée', 'didn’t'])
  t.deepEqual(marked(run('strasse fin', {}, [note('A', 'Die Straße, ﬁn, Cafe\u0301.')]).hits[0]), [
    'Straße',
    'ﬁn',
  ])
  t.equal(fold('“Ærø’s ＣＡＦÉ”'), '"aero\'s cafe"')
  t.end()
})

test('Chinese and Japanese words of one or two characters are found', (t) => {
  for (const word of ['雨', '大雨', '猫', 'コーヒー']) t.deepEqual(run(word).hits.map(marked), [[word]], word)
  t.deepEqual(titles('雨大'), [])
  t.deepEqual(titles('か'), [], 'a voicing mark is not an accent')
  t.end()
})

test('titles, aliases and synopses count, and a note that is named comes first', (t) => {
  t.deepEqual(run('widow').hits.map(marked), [['Widow']])
  t.equal(run('widow').hits[0].passage, 'Ada Marsh, the Widow: Keeps the light.')
  t.equal(run('confesses').hits[0].passage, 'The miller confesses.')
  t.deepEqual(titles('mill lamp'), ['Mill'])
  t.deepEqual(titles('ada marsh', {}, [note('One', 'Ada Marsh, Ada Marsh, Ada Marsh.'), ...notes]), [
    'Ada Marsh',
    'One',
  ])
  t.end()
})

test('the passage is where the words come together, and so is the best note', (t) => {
  const filler = 'Rain fell on the roofs all day. '.repeat(40)
  const apart = note('Apart', `A key. ${filler} A well. ${filler}`)
  const together = note('Together', `A key. ${filler}\n${filler}She dropped the key down the well. ${filler}`)
  const { hits } = run('key well', {}, [apart, together])
  t.equal(hits[0].title, 'Together')
  t.match(hits[0].passage, /^…Rain .*She dropped the key down the well\. .*…$/)
  t.ok(hits[0].passage.length <= 302)
  t.end()
})

test('results come in pages', (t) => {
  t.deepEqual(titles('lamp', { offset: 1, limit: 1 }), [titles('lamp')[1]])
  t.equal(run('lamp', { limit: 1 }).total, 3)
  t.end()
})

test('a loose search falls back to the best partial matches', (t) => {
  const question = 'Where was the cat sleeping when the lamps went out?'
  t.deepEqual(titles(question), [])
  const result = run(question, { loose: true })
  t.equal(result.partial, true)
  t.deepEqual([result.hits[0].title, marked(result.hits[0])], ['Inn', ['lamp', 'cat']])
  t.deepEqual(titles('ferries -wave', { loose: true }), [], 'exclusions hold')
  t.deepEqual(titles('谁在等船？', { loose: true }), ['码头'])
  t.deepEqual(run('who is the dragon', { loose: true }), { hits: [], total: 0 })
  t.equal(run('red lamp', { loose: true }).partial, undefined)
  t.end()
})

test('a question is answered by a passage, not by a chapter that has all its words somewhere', (t) => {
  const filler = ' Rain fell on roofs all day.'.repeat(20)
  const scattered = note('Scattered', ['Who', 'hid', 'the', 'keys'].join(`${filler} `))
  const answer = note('Answer', `${filler} Ada hid a key.`)
  t.deepEqual(titles('Who hid the keys?', { loose: true }, [scattered, answer]), ['Answer', 'Scattered'])
  t.deepEqual(titles('hid keys', { loose: true }, [scattered, answer]), ['Scattered'])
  t.end()
})

test('a very long query is refused, or cut short when loose', (t) => {
  const long = `ferry ${Array.from({ length: 100 }, (_, at) => `w${at}`).join(' ')}`
  t.throws(() => run(long), /at most 64/)
  t.deepEqual(titles(long, { loose: true }), ['Quay'])
  t.end()
})

test('an accent or a soft hyphen that stands alone is no word', (t) => {
  t.deepEqual(titles('"ferry \u0301 dragon" a-\u00ad-b', { loose: true }), ['Quay'])
  t.end()
})

test('a word is found and marked whatever surrounds it', (t) => {
  const around = fc.string({
    unit: fc.oneof(fc.constantFrom(...' \n’ßİ字😀½…ﬁ\u0301'), fc.string({ unit: 'grapheme', maxLength: 1 })),
    maxLength: 200,
    size: 'max',
  })
  const property = fc.property(around, around, (before, after) => {
    const [hit] = run('zebrawood', {}, [note('A', `${before} Zébrawood ${after}`)]).hits
    return String(marked(hit)) === 'Zébrawood' && hit.passage.isWellFormed()
  })
  t.doesNotThrow(() => fc.assert(property, fuzzing(300)))
  t.end()
})

test('any query gives each note once, with marks in order inside its passage', (t) => {
  const piece = fc.constantFrom(
    ...'lamp red the or OR Renée didn’t 大雨 猫 who ß İ'.split(' '),
    ...'   "“”«»「」-?*\\(.\u0301\ud83d😀',
  )
  const query = fc.oneof(fc.string({ unit: piece }), fc.string({ unit: 'binary' }))
  const property = fc.property(query, fc.constantFrom(false, true, 'always'), (text, loose) => {
    const { hits, total } = run(text, { loose })
    assert.equal(new Set(hits.map(({ title }) => title)).size, total)
    for (const { passage, matches } of hits) {
      const edges = [0, ...matches.flatMap(({ start, end }) => [start, end]), passage.length]
      assert.deepEqual(
        edges,
        edges.toSorted((a, b) => a - b),
      )
      assert.ok(passage.isWellFormed() && matches.every(({ start, end }) => start < end))
    }
  })
  t.doesNotThrow(() => fc.assert(property, fuzzing(1_000)))
  t.end()
})

test('words, exclusions and alternatives find what sets of words would', (t) => {
  const word = fc.constantFrom('ash', 'elm', 'fir', 'oak', 'yew')
  const words = fc.array(word, { minLength: 1, maxLength: 3 })
  const groups = fc.array(words, { minLength: 1, maxLength: 3 })
  const property = fc.property(groups, fc.array(word, { maxLength: 2 }), words, (wanted, unwanted, held) => {
    const query = [...wanted.map((group) => group.join(' or ')), ...unwanted.map((each) => `-${each}`)].join(
      ' ',
    )
    const holds = (each) => held.includes(each)
    const found = run(query, {}, [note('A', held.join(', '))]).total === 1
    return found === (wanted.every((group) => group.some(holds)) && !unwanted.some(holds))
  })
  t.doesNotThrow(() => fc.assert(property, fuzzing(300)))
  t.end()
})

test('the short cuts for plain words find the words that the long way does', (t) => {
  const unit = fc.constantFrom(...'aZé9 ,.-—’\n码ア\u0301')
  const property = fc.property(fc.string({ unit, maxLength: 20 }), (text) => {
    // A tab parts words as a space does, but no short cut knows it, or a semicolon.
    const slow = text.replaceAll(' ', '\t').replace(/[,.]/g, ';')
    assert.equal(streamOf(text), streamOf(slow))
    assert.equal(countWords(text), countWords(slow))
  })
  t.doesNotThrow(() => fc.assert(property, fuzzing(1_000)))
  t.end()
})
