import { estimateTokens } from '@inkwarden/agent-client'
import { Command, newId, Story } from '@inkwarden/protocol'
import fc from 'fast-check'
import test from 'tape'
import { Census } from '#src/runs/jobs/bible/census.js'
import { entriesFor } from '#src/runs/jobs/bible/entries.js'
import { estimateOf } from '#src/runs/jobs/bible/estimate.js'
import { claimsIn, extractForm } from '#src/runs/jobs/bible/form.js'
import { linesOf, passagesOf, passageTokens } from '#src/runs/jobs/bible/passages.js'
import { sightingsIn } from '#src/runs/jobs/bible/sightings.js'
import { newNote, placeIn } from '#src/story/binder.js'
import { withChanges } from '#src/story/fields.js'
import { Links } from '#src/story/links.js'

const seeded = { seed: 7, numRuns: 100 }
const proseOf = (text) => ({
  paragraphs: text.split('\n').map((line, index) => ({ id: `p${index}`, text: line, links: [] })),
  targets: new Set(),
})
const everything = { start: 0, end: Infinity }
const claimsOf = (given) => claimsIn(JSON.stringify({ characters: [], ...given }))
const seen = (text, given) =>
  sightingsIn(linesOf(proseOf(text), everything), claimsOf(given), Census.of([proseOf(text)]))

/** A story that takes commands without a server. Each note is its fields, with `text` for its prose. */
function shelf(notes) {
  const texts = new Map()
  const book = { story: new Story(), links: [] }
  const put = (note) => (book.story = book.story.with([{ id: note.id, data: note }]))
  const create = (id, fields, parent, origin) =>
    newNote(id, fields, placeIn(book.story, id, parent), { origin, trusted: true })
  const ids = notes.map(({ text, locked = false, canon = 'draft', trashed, ...fields }) => {
    const id = newId()
    const note = create(id, { kind: 'chapter', title: 'One', ...fields }, null, 'person')
    put({ ...note, locked, canon, trashedWith: trashed ? id : null })
    if (text !== undefined) texts.set(id, proseOf(text))
    return id
  })
  return Object.assign(book, {
    ids,
    texts,
    edit: (id, changes) => put(withChanges(book.story.note(id), changes)),
    named: (title) => book.story.all('note').find((note) => note.title === title),
    cast: (kind = 'character') =>
      book.story.binder.flatMap(({ note }) => (note.kind === kind ? [[note.title, ...note.aliases]] : [])),

    /** Enters a reply on one of the notes. Returns the number of commands. */
    read(index, given) {
      const [noteId, census] = [ids[index], Census.of(texts.values())]
      const prose = texts.get(noteId)
      const lines = linesOf(prose, everything)
      const sightings = sightingsIn(lines, claimsOf(given), census)
      let count = 0
      for (const each of entriesFor(book, census, {
        noteId,
        isScene: true,
        lines,
        linked: prose.targets,
        sightings,
      })) {
        const command = Command.parse(each)
        if (command.type === 'note.create') put(create(command.note, command.fields, command.parent, 'agent'))
        if (command.type === 'note.update') book.edit(command.note, command.fields)
        if (command.type === 'text.link') {
          prose.targets.add(command.target)
          book.links.push(`${book.story.note(command.target).title} ${command.block}`)
        }
        count++
      }
      return count
    },
  })
}

const waved = (name) => `At last ${name} waved.`
const claim = (name, quote = waved(name)) => ({ name, mention: quote, present: true })

/** A chapter for each name, read in order. */
function castOf(names, existing = []) {
  const book = shelf([...names.map((name) => ({ text: waved(name) })), ...existing])
  names.forEach((name, index) => book.read(index, { characters: [claim(name)] }))
  return book
}

test('passages cover every word once, and each fits a context of 8,192', (t) => {
  const paragraph = fc
    .tuple(
      fc.constantFrom('word ', 'слово ', '海', 'x', 'It ended. ', '😀'),
      fc.oneof(fc.nat(200), fc.nat(6_000)),
    )
    .map(([unit, times]) => unit.repeat(times))
  const mixed = fc.array(paragraph, { minLength: 1, maxLength: 2 }).map((parts) => `a${parts.join('')}`)
  fc.assert(
    fc.property(fc.array(mixed, { minLength: 1, maxLength: 8 }), (paragraphs) => {
      const { story, texts, ids } = shelf([{ text: paragraphs.join('\n') }])
      const sent = passagesOf(new Links(story, texts)).map((passage) =>
        linesOf(texts.get(ids[0]), passage)
          .map(({ text }) => text)
          .join('\n'),
      )
      const squeezed = (parts) => parts.join('').replace(/\s/g, '')
      return (
        squeezed(sent) === squeezed(paragraphs) &&
        sent.every((text) => text.isWellFormed() && estimateTokens(text) <= passageTokens)
      )
    }),
    { ...seeded, numRuns: 40 },
  )
  t.ok(estimateTokens(extractForm.instructions) + passageTokens + extractForm.maxTokens < 8_192 * 0.75)

  const planned = (notes) => {
    const { story, texts } = shelf(notes)
    return passagesOf(new Links(story, texts)).map(
      ({ note, start }) => `${story.note(note).title} ${start / 500}`,
    )
  }
  const long = Array(90).fill('word '.repeat(100).trim()).join('\n')
  t.deepEqual(planned([{ text: long }]), ['One 0', 'One 23', 'One 46', 'One 69'], 'evenly, at paragraphs')
  const others = [
    { title: 'Story brief', kind: 'note', text: 'Be kind.' },
    { title: 'Draft', kind: 'note', text: 'All of it.' },
    { title: 'Cut', text: 'Gone.', canon: 'retconned' },
    { title: 'Blank', text: '* * *' },
    { title: 'Tides', kind: 'research', text: 'Twice a day.' },
  ]
  t.deepEqual(planned([...others, { text: 'Here.' }]), ['One 0'])
  t.deepEqual(planned(others), ['Draft 0'], 'a book that is one plain note')
  t.end()
})

test('a reply keeps its whole items, whatever is wrong with the rest', (t) => {
  const names = (answer) => claimsIn(answer)?.characters.map(({ name }) => name)
  const one = '{"name":"Ada","mention":"Ada ran"}'
  t.deepEqual(names(`Here:\n\`\`\`json\n{"characters":[7,${one},{"name":null}],"places":3}\n\`\`\``), ['Ada'])
  t.deepEqual(names(`{"characters":[${one},{"name":"Bo`), ['Ada'])
  t.deepEqual(names(`{"characters":[${one}],"viewpoint":${one},"dates":[{"da`), ['Ada'])
  t.deepEqual([names('I cannot.'), names('{"people":[]}'), names('')], [undefined, undefined, undefined])
  t.end()
})

test('a name is kept only as the quoted text has it', (t) => {
  const text = [
    'Night fell on Penhale Hall, and the night was long. He said that Mrs. Okafor’s boat had gone.',
    '“It’s *Zoë* d’Arcy,” said Quill. Then Dr. J. Marsh of Truro and the Doctor met the Okafors.',
    '王芳走进了北京。她很累。',
  ].join('\n')
  const kept = (name, quote, list = 'characters') =>
    seen(text, { [list]: [{ name, mention: quote }] })[list][0]?.text
  for (const [name, quote, expected, list] of [
    ['Mrs Okafor', "said that MRS OKAFOR's boat", 'Mrs. Okafor'],
    ['Okafor', 'Okafor’s boat', 'Mrs. Okafor'],
    ['Mara Quill', 'said Quill', 'Quill'],
    ['Marsh', 'Night fell ... Marsh of Truro', 'Dr. J. Marsh'],
    ['王芳', '王芳走进了', '王芳'],
    ['Marsh', 'met the Okafors', 'Dr. J. Marsh'],
    ['Quill', 'met the Okafors', undefined],
    ['Quill', 'Quill rowed away', undefined],
    ['Quill', 'the night was long', undefined],
    ['Quill', '', undefined],
    ['Mr. Okafor', 'Mrs. Okafor’s boat', undefined],
    ['Mrs. Okafor’s boat', 'Mrs. Okafor’s boat', undefined],
    ['Okafors', 'met the Okafors', undefined],
    ['Penhale', 'on Penhale Hall', undefined],
    ['He', 'He said that', undefined],
    ['她', '她很累', undefined],
    ['Night', 'Night fell', undefined],
    ['the Doctor', 'and the Doctor met', undefined],
    ['boat', 'boat had gone', undefined],
    ['Penhale', 'fell on Penhale Hall', 'Penhale Hall', 'places'],
    ['Truro', 'Marsh of Truro', 'Truro', 'places'],
    ['Okafor', 'Mrs. Okafor’s boat', undefined, 'places'],
  ])
    t.equal(kept(name, quote, list), expected, `${name} in “${quote}”`)
  t.end()
})

test('a date is cut down to what the text gives', (t) => {
  const dated = (text, date, of = 'scene', quote = text) => {
    const found = seen(text, { dates: [{ date, of, who: 'Ada', quote }] })
    return (found.date ?? found.characters[0]?.died ?? found.characters[0]?.born)?.date
  }
  for (const [expected, ...given] of [
    ['3 March 1889', 'It was March 3rd, 1889.', '1889-03-03 21:00'],
    ['3 March 1889, 21:00', 'At 9 pm on 3 March 1889.', '1889-03-03 21:00'],
    ['March 1889', 'At 9 pm, in March 1889.', '1889-03-09'],
    ['3 March 1889', 'Le 3 mars 1889.', '3 March 1889'],
    ['3 March 1889', '1889年3月3日。', '1889-03-03'],
    ['25 December 1889', 'Log of 25/12/1889.', '1889-12-25'],
    ['25 December 1889', 'Log of 25.12.1889.', '1889-12-25'],
    ['March 1889', 'Early in March 1889.', '1889-03-01'],
    ['1889', 'In 1889 they may sail.', '1 May 1889'],
    ['-43', 'It was 44 BC.', '44 BC'],
    ['4 May 1889', 'The year was 1889. On 4 May it rained.', '4 May 1889', 'scene', 'On 4 May it rained'],
    [undefined, 'On 4 May it rained.', '4 May 1889'],
    [undefined, 'It cost £1889 and took 12 days.', '1889'],
    [undefined, 'It took 12 days.', '12'],
    [undefined, '“It was built in 1742,” she said.', '1742'],
    [undefined, 'It was spring.', 'Spring'],
    ['1880', '“Old friend, Ada died in 1880.”', '1880', 'death'],
    ['1850', 'Ada was born in 1850.', '1850', 'birth'],
    [undefined, 'Ada sailed in 1880.', '1880', 'death'],
    [undefined, 'Bo died in 1880.', '1880', 'death'],
  ])
    t.equal(dated(...given), expected, given[0])
  t.end()
})

test('names are merged only where the whole book leaves no doubt', (t) => {
  for (const [names, expected] of [
    [['Holmes', 'Mr. Holmes', 'Sherlock Holmes'], [['Sherlock Holmes', 'Mr. Holmes', 'Holmes']]],
    [
      ['Dr. James Marsh', 'Doctor Marsh', 'Mr. James Marsh', 'J. Marsh'],
      [['Dr. James Marsh', 'Doctor Marsh', 'Mr. James Marsh', 'J. Marsh']],
    ],
    [
      ['Baskerville', 'Sir Charles Baskerville', 'Sir Henry', 'Sir Henry Baskerville'],
      [['Sir Charles Baskerville'], ['Sir Henry Baskerville', 'Sir Henry']],
    ],
    [
      ['Mr. Bennet', 'Bennet', 'Elizabeth', 'Elizabeth Bennet', 'Mrs. Bennet'],
      [['Mr. Bennet'], ['Elizabeth Bennet', 'Elizabeth'], ['Mrs. Bennet']],
    ],
    [
      ['Mrs. Hudson', 'Tom Hudson'],
      [['Mrs. Hudson'], ['Tom Hudson']],
    ],
    [
      ['Marsh', 'Mrs. Marsh'],
      [['Marsh'], ['Mrs. Marsh']],
    ],
    [
      ['Captain Ash', 'Mr. Ash'],
      [['Captain Ash'], ['Mr. Ash']],
    ],
    [
      ['Colonel Owen', 'Owen Pryce'],
      [['Colonel Owen'], ['Owen Pryce']],
    ],
    [
      ['Sam Vane', 'Sam Vane Jr'],
      [['Sam Vane'], ['Sam Vane Jr']],
    ],
  ])
    t.deepEqual(castOf(names).cast(), expected, names.join(', '))

  const often = (name) => ({ text: `${waved(name)} `.repeat(30) })
  const chance = { text: 'Later in Moscow Piet slept, and in May Piet woke.' }
  t.deepEqual(castOf(['Piet', 'Piet Roos'], [often('Piet'), chance]).cast(), [['Piet Roos', 'Piet']])
  t.deepEqual(
    castOf(['Mr. Roos', 'Roos', 'Mrs. Roos'], [often('Roos')]).cast(),
    [['Mr. Roos'], ['Roos'], ['Mrs. Roos']],
    'someone whom the book calls by a shared surname has a note, and is still nobody’s alias',
  )

  const book = shelf([{ text: 'Ann Roe ran. We saw Roe fall.' }, { text: 'Bo Roe came.' }])
  book.read(0, { characters: [claim('Ann Roe', 'Ann Roe ran'), claim('Roe', 'saw Roe fall')] })
  t.deepEqual(book.cast(), [['Ann Roe', 'Roe']])
  book.read(1, { characters: [claim('Bo Roe', 'Bo Roe came')] })
  t.deepEqual(book.cast(), [['Ann Roe'], ['Bo Roe']], 'an alias goes when a second bearer turns up')
  t.end()
})

test('the writer’s notes are used, and their choices stand', (t) => {
  const person = (title, more) => ({ kind: 'character', title, ...more })
  const book = castOf(
    ['Mara Quill', 'Tom Ash', 'Ivo', 'Wardens', 'Roe', 'Ann Roe'],
    [
      person('Mara'),
      person('Tom', { locked: true }),
      person('Ivo Lund', { trashed: true }),
      { kind: 'faction', title: 'The Wardens' },
      person('Bo Roe', { aliases: ['Roe'] }),
    ],
  )
  t.deepEqual(book.cast(), [['Mara', 'Mara Quill'], ['Tom'], ['Bo Roe', 'Roe'], ['Ann Roe']])
  book.edit(book.named('Mara').id, { aliases: [] })
  t.equal(book.read(0, { characters: [claim('Mara Quill')] }), 0, 'an alias that was removed stays away')

  const text = 'On 4 May 1889 Ada reached Truro.'
  const reply = {
    viewpoint: claim('Ada', text),
    places: [{ name: 'Truro', mention: text, here: true }],
    dates: [{ date: '4 May 1889', of: 'scene', quote: text }],
  }
  const scenes = shelf([
    { text, date: 'Whitsun' },
    { text, locked: true },
  ])
  for (const index of [0, 1]) scenes.read(index, reply)
  const [open, locked] = scenes.ids.map((id) => scenes.story.note(id))
  t.deepEqual(
    [open.date, open.viewpoint, open.location],
    ['Whitsun', scenes.named('Ada').id, scenes.named('Truro').id],
  )
  t.deepEqual(open.properties, {
    'Quote for location': 'On 4 May 1889 Ada reached Truro',
    'Quote for viewpoint': 'On 4 May 1889 Ada reached Truro',
  })
  t.deepEqual([locked.date, locked.properties], [undefined, {}])
  scenes.edit(open.id, { viewpoint: null })
  scenes.read(0, reply)
  t.equal(scenes.story.note(open.id).viewpoint, undefined, 'a field that was emptied stays empty')
  t.end()
})

test('a mention is not presence', (t) => {
  const text = [
    '“Ask Ada, or ask Bo,” I said. I took Cy’s hat, and I thought of Di.',
    'At that Bo left.',
    '‘Don’t, Eve,’ he said.',
  ].join('\n')
  const book = shelf([{ text }])
  const characters = ['Ada', 'Bo', 'Cy', 'Di', 'Eve'].map((name) => ({
    name,
    mention: name,
    present: name !== 'Di',
  }))
  book.read(0, { characters, viewpoint: claim('Bo', 'Bo left') })
  t.deepEqual([book.cast().length, book.links], [5, ['Bo p1']])
  t.equal(book.named('One').viewpoint, undefined, 'whom the narrator describes is not the narrator')
  t.end()
})

test('in any order, no two people become one, no name has two notes, and a second reading adds nothing', (t) => {
  const people = [
    ['Sir Henry Vane', 'Sir Henry', 'Henry Vane', 'Henry'],
    ['Sir Charles Vane', 'Sir Charles', 'Charles Vane'],
    ['Mrs. Eliza Vane', 'Mrs. Vane', 'Eliza'],
    ['Miss Ruth Vane', 'Miss Vane', 'Ruth'],
    ['Dr. Ivo Lund', 'Dr. Lund', 'Ivo Lund', 'Lund'],
  ]
  const chapters = fc.array(fc.subarray([...people.flat(), 'Vane'], { maxLength: 5 }), {
    minLength: 1,
    maxLength: 6,
  })
  fc.assert(
    fc.property(chapters, (named) => {
      // The book gives each full name somewhere, in a chapter that the model may never reach.
      const all = [...named, people.map(([full]) => full)]
      const book = shelf(all.map((names) => ({ text: names.map(waved).join('\n') })))
      const readAll = () =>
        named.map((names, index) => book.read(index, { characters: names.map((name) => claim(name)) }))
      readAll()
      const whose = book
        .cast()
        .map((names) => new Set(names.map((name) => people.findIndex((forms) => forms.includes(name)))))
      const wanted = new Set(named.flat().filter((name) => name !== 'Vane'))
      return (
        whose.every((each) => each.size === 1 && !each.has(-1)) &&
        new Set(whose.flatMap((each) => [...each])).size === whose.length &&
        book.cast().flat().length === wanted.size &&
        readAll().every((count) => count === 0)
      )
    }),
    seeded,
  )
  t.pass()
  t.end()
})

test('the estimate minds the hourly limit', (t) => {
  const fresh = { count: 120, seconds: 3_600, left: 120, resetsIn: 3_600 }
  const taken = (passages, seconds, allowance = fresh) => {
    const estimate = estimateOf(passages, { seconds, measured: true }, allowance)
    return [estimate.seconds, estimate.hourlyLimit]
  }
  t.deepEqual(taken(120, 5), [600, undefined])
  t.deepEqual(taken(365, 5), [3 * 3_600 + 25, 120])
  t.deepEqual(taken(365, 60), [365 * 60, undefined])
  t.deepEqual(taken(10, 5, { ...fresh, left: 0, resetsIn: 900 }), [950, 120])
  t.end()
})
