import { isDeepStrictEqual } from 'node:util'
import { continuityRules, describeCoverage } from '@inkwarden/protocol'
import fc from 'fast-check'
import test from 'tape'
import { checkStory, Recheck } from '#src/story/continuity.js'
import { Links } from '#src/story/links.js'
import { linksIn } from './stories.js'

const ann = (fields) => ({ kind: 'character', ...fields })
const place = (location) => ({ kind: 'location', location })
const release = (title, order) => ({ type: 'release', title, order })

/** Each rule's story fires once. Each of `also` is a change after which it still does, and each of `nearly` one after which it does not. */
const cases = {
  'after-death': {
    story: { Ann: ann({ died: '1889-06-03' }), Wake: { date: '4 June 1889', text: '[[Ann]] sang.' } },
    message: '“Ann” is present in “Wake” (4 June 1889), after their death (1889-06-03).',
    notes: ['Wake', 'Ann'],
    also: {
      'as the viewpoint': { Wake: { text: '', viewpoint: 'Ann' } },
      'in a chapter without scenes': { Wake: { kind: 'chapter' } },
      'before year 0': { Ann: { died: '-50' }, Wake: { date: '44 BC' } },
    },
    nearly: {
      'on the day itself': { Wake: { date: '1889-06-03 23:59' } },
      'some time that year': { Wake: { date: '1889' } },
      'a death some time that month': { Ann: { died: 'June 1889' } },
      undated: { Wake: { date: undefined } },
      'named without a link': { Wake: { text: 'Ann sang.' } },
      retconned: { Wake: { canon: 'retconned' } },
      'in a non-canon folder': { Cut: { kind: 'folder', canon: 'non-canon' }, Wake: { parent: 'Cut' } },
      'not a scene': { Wake: { kind: 'lore' } },
    },
  },
  'two-places': {
    story: {
      ...{ Ann: ann(), Inn: place('Town'), Quay: place('Town'), Town: place() },
      Supper: { date: '1889-03-03 20:00', duration: '2h', location: 'Inn', viewpoint: 'Ann' },
      Boat: { date: '1889-03-03 21:59', location: 'Quay', text: '[[Ann]]' },
    },
    message:
      '“Ann” is at “Inn” in “Supper” (1889-03-03 20:00, for 2h) and at “Quay” in “Boat” (1889-03-03 21:59) at the same time.',
    notes: ['Supper', 'Boat', 'Ann', 'Inn', 'Quay'],
    also: {
      'at one minute': { Supper: { duration: undefined }, Boat: { date: '1889-03-03 20:00' } },
      'on a day inside a long stay': { Supper: { duration: '3 days' }, Boat: { date: '1889-03-05' } },
      'with a short scene between': { Tea: { date: '1889-03-03 20:30', location: 'Inn' } },
      'where locations run in a circle': { Town: { location: 'Town' } },
    },
    nearly: {
      'spans that touch': { Boat: { date: '1889-03-03 22:00' } },
      'only the same day': { Supper: { date: '1889-03-03' }, Boat: { date: '1889-03-03', duration: '5h' } },
      'one place inside the other': { Boat: { location: 'Town' } },
      'each inside the other': { Inn: { location: 'Quay' }, Quay: { location: 'Inn' } },
      'the same place': { Boat: { location: 'Inn' } },
      'no place': { Boat: { location: undefined } },
      'someone else': { Tom: ann(), Boat: { text: '[[Tom]]' } },
    },
  },
  'before-birth': {
    story: { Ann: ann({ born: '1860' }), Fair: { date: '1859-12-31', text: '[[Ann]]' } },
    message: '“Ann” is present in “Fair” (1859-12-31), before their birth (1860).',
    notes: ['Fair', 'Ann'],
    nearly: {
      'in the year of birth': { Fair: { date: '1860-01-01' } },
      'in a scene that lasts until then': { Fair: { duration: '2 days' } },
    },
  },
  'life-dates': {
    story: {
      Ann: ann({ born: '1860-03-04', age: 29, firstAppearance: 'Fair' }),
      Fair: { date: '1889-03-03' },
    },
    message:
      '“Ann” is said to be 29 on first appearing in “Fair” (1889-03-03), but is 28 by their birth date (1860-03-04).',
    notes: ['Ann', 'Fair'],
    also: { 'a death before birth': { Ann: { age: 28, died: '1860-03-03' } } },
    nearly: {
      'on the birthday': { Fair: { date: '1889-03-04' } },
      'born some time that year': { Ann: { born: '1860' } },
      'a death in the year of birth': { Ann: { age: undefined, died: '1860' } },
    },
  },
  'thread-resolved': {
    story: {
      ...{ Trial: { date: '1889-05' }, After: { date: '1889-04' } },
      thread: { type: 'thread', name: 'The debt', axis: 'reading order', resolvedIn: 'Trial' },
      cell: { type: 'cell', thread: 'thread', scene: 'After' },
    },
    message: '“The debt” is resolved in “Trial”, but goes on in “After”.',
    notes: ['After', 'Trial'],
    also: {
      'later by date': { thread: { axis: 'story date' }, After: { date: '1889-06' } },
      'with a later event': {
        thread: { axis: 'story date' },
        event: { type: 'event', title: 'Bailiffs', start: '1890', thread: 'thread' },
      },
    },
    nearly: {
      'in the resolving scene': { cell: { scene: 'Trial' } },
      'inside the resolving chapter': { Trial: { kind: 'chapter' }, After: { parent: 'Trial' } },
      'a flashback, on the date axis': { thread: { axis: 'story date' } },
      'in a retconned scene': { After: { canon: 'retconned' } },
    },
  },
  'secret-too-early': {
    story: {
      ...{ Ann: ann(), Will: { kind: 'lore' }, Walk: { viewpoint: 'Ann', text: '[[Will]]' }, Letter: {} },
      knows: { type: 'knowledge', character: 'Ann', secret: 'Will', scene: 'Letter' },
    },
    message: '“Walk” links to “Will”, which its viewpoint character “Ann” learns only in “Letter”.',
    notes: ['Walk', 'Will', 'Ann', 'Letter'],
    also: {
      'in a flashback read afterwards': { Walk: { order: '9', date: '1870' }, Letter: { date: '1889' } },
      'while mistaken': { wrong: { type: 'knowledge', character: 'Ann', secret: 'Will', mistaken: true } },
    },
    nearly: {
      'learned in that scene': { knows: { scene: 'Walk' } },
      'always known': { knows: { scene: undefined } },
      'learned in a flashback': { Walk: { date: '1889' }, Letter: { date: '1870' } },
      'another viewpoint': { Tom: ann(), Walk: { viewpoint: 'Tom', text: '[[Will]] [[Ann]]' } },
    },
  },
  'payoff-first': {
    story: {
      ...{ Shot: { text: 'Bang.\nA gun.' }, Wall: {} },
      setup: { type: 'setup', name: 'The gun', state: 'paid off', plantedIn: 'Wall', paidIn: 'Shot' },
    },
    message: '“The gun” is paid off in “Shot”, before it is planted in “Wall”.',
    notes: ['Shot', 'Wall'],
    also: { 'within one scene': { setup: { plantedIn: 'Shot', plantedBlock: 'p1', paidBlock: 'p0' } } },
    nearly: {
      'in order': { Shot: { order: '9' } },
      'in order within one scene': { setup: { plantedIn: 'Shot', plantedBlock: 'p0', paidBlock: 'p1' } },
      'somewhere in one scene': { setup: { plantedIn: 'Shot', plantedBlock: 'p1' } },
      dropped: { setup: { state: 'dropped' } },
    },
  },
  'outside-canon': {
    story: { Fair: { canon: 'canon', text: '[[Twin]] and [[Twin]]' }, Twin: ann({ canon: 'retconned' }) },
    message: '“Fair” is canon, but links to “Twin”, which is retconned.',
    notes: ['Fair', 'Twin'],
    also: { 'non-canon': { Twin: { canon: 'non-canon' } } },
    nearly: {
      'a draft scene': { Fair: { canon: 'draft' } },
      speculative: { Twin: { canon: 'speculative' } },
    },
  },
  'later-release': {
    story: {
      ...{
        one: release('Book One', 1),
        two: release('Book Two', 2),
        Part: { kind: 'folder', release: 'one' },
      },
      ...{ Map: { kind: 'lore', parent: 'Part', text: '[[Isle]]' }, Isle: { ...place(), release: 'two' } },
    },
    message: '“Map” links to “Isle”, which is not revealed until “Book Two”.',
    notes: ['Map', 'Isle'],
    also: { 'once held back and once not': { Map: { text: '{two}[[Isle]]\n[[Isle]]' } } },
    nearly: {
      'the same release': { Isle: { release: 'one' } },
      'an earlier release': { two: { order: 0 } },
      'from a paragraph held back until then': { Map: { text: '{two}[[Isle]]' } },
      'from a paragraph that is never shown': { Map: { text: '{never}[[Isle]]' } },
      'from a note with no release': { Map: { parent: null } },
    },
  },
  'open-setup': {
    story: {
      ...{ Before: {}, Wall: {}, Next: {}, Cut: { canon: 'non-canon' }, Last: {}, Ann: ann() },
      setup: { type: 'setup', name: 'The gun', state: 'open', plantedIn: 'Wall' },
    },
    message: '“The gun” is still open, 2 scenes after it is planted in “Wall”.',
    notes: ['Wall'],
    also: { 'not planted': { setup: { plantedIn: undefined } } },
    nearly: { 'paid off': { setup: { state: 'paid off' } }, dropped: { setup: { state: 'dropped' } } },
  },
  'unreadable-date': {
    story: { Fair: { date: '30 February 1889' } },
    message:
      'The date of “Fair”, “30 February 1889”, cannot be read: write it like 3 March 1889 or 1889-03-03 21:00.',
    notes: ['Fair'],
    also: { 'a birth date': { Fair: ann({ born: '3/4/1860' }) } },
    nearly: {
      'a leap day': { Fair: { date: '29 February 1888' } },
      'left by a former kind': { Fair: ann() },
    },
  },
}

function changed(story, changes) {
  const ids = Object.keys({ ...story, ...changes })
  return Object.fromEntries(ids.map((id) => [id, { ...story[id], ...changes[id] }]))
}
const findingsIn = (story, about) => checkStory(linksIn(story), about).findings

for (const [rule, { level }] of Object.entries(continuityRules)) {
  test(`the rule ${rule}`, (t) => {
    const { story, message, notes, also = {}, nearly } = cases[rule]
    const said = findingsIn(story).map((found) => [found.rule, found.level, found.message, found.notes])
    t.deepEqual(said, [[rule, level, message, notes]])
    const fired = (changes) => findingsIn(changed(story, changes)).map((found) => found.rule)
    for (const [name, changes] of Object.entries(also)) t.deepEqual(fired(changes), [rule], name)
    for (const [name, changes] of Object.entries(nearly)) t.deepEqual(fired(changes), [], `not: ${name}`)
    t.end()
  })
}

test('a check reports its coverage, and can be about some notes only', (t) => {
  const story = changed(cases['two-places'].story, { Lost: { date: 'soon' }, Cut: { canon: 'retconned' } })
  const { coverage } = checkStory(linksIn(story))
  t.deepEqual(coverage.map(describeCoverage), [
    '2 of 3 scenes are dated',
    '2 of 3 scenes have an hour',
    '2 of 3 scenes have a location',
    '1 of 3 scenes has a viewpoint',
    '1 of 3 scenes links to a character',
    '0 of 1 character has a birth date',
  ])
  t.deepEqual(coverage[0].lacking, ['Lost'])
  const about = checkStory(linksIn(story), new Set(['Lost']))
  t.deepEqual(
    about.findings.map(({ rule }) => rule),
    ['unreadable-date'],
  )
  t.equal(describeCoverage(about.coverage[0]), '0 of 1 scene is dated')
  t.end()
})

test('a rule that finds too much says so, and hides no other', (t) => {
  const story = { Ann: ann(), Lost: { date: 'soon' } }
  for (let n = 0; n < 50; n++) {
    story[`Place${n}`] = place()
    story[`Scene${n}`] = { date: '1889-03-03 10:00', location: `Place${n}`, viewpoint: 'Ann' }
  }
  const { findings, cutShort } = checkStory(linksIn(story))
  t.deepEqual([findings.length, cutShort, findings.at(-1).rule], [1001, ['two-places'], 'unreadable-date'])
  t.end()
})

/** What a write is told, given only the texts that it asks for. */
function recheck(beforeStory, afterStory) {
  const [before, made] = [linksIn(beforeStory), linksIn(afterStory)]
  const rows = [...new Set([...before.story.records.keys(), ...made.story.records.keys()])]
    .map((id) => ({ id, data: made.story.records.get(id) ?? null }))
    .filter(({ id, data }) => !isDeepStrictEqual(data, before.story.records.get(id)))
  const story = rows.length > 0 ? before.story.with(rows) : before.story
  const edited = Object.keys(afterStory).filter((id) => afterStory[id].text !== beforeStory[id]?.text)
  const check = new Recheck(before.story, story, edited)
  const only = (story, { texts }) =>
    new Links(story, new Map([...texts].filter(([id]) => check.reads(story).has(id))))
  return {
    read: [...check.reads(story)],
    added: [...check.added(only(before.story, before), only(story, made))],
  }
}

test('a write reads only the texts that it could set at odds', (t) => {
  const story = changed(cases['two-places'].story, {
    Later: { date: '1890', location: 'Inn', text: '[[Ann]]' },
  })
  const read = (changes) => recheck(story, changed(story, changes)).read
  t.deepEqual(read({ Later: { text: 'Nobody.' } }), [])
  t.deepEqual(read({ Boat: { text: 'Nobody.' } }), ['Boat', 'Supper'])
  t.deepEqual(read({ Ann: { synopsis: 'Tall.' }, New: {} }), [])
  t.deepEqual(read({ Ann: { died: '1889' } }), ['Later'])
  const open = cases['open-setup'].story
  t.deepEqual(
    recheck(open, changed(open, { More: {}, Wall: { title: 'Hall' } })).added,
    [],
    'a longer wait is not new',
  )
  t.end()
})

test('the new findings of a write are the difference of two whole checks', (t) => {
  const among = (...values) => fc.constantFrom(...values)
  const [scenes, people, places, releases] = [
    ['s0', 's1', 's2', 's3'],
    ['c0', 'c1'],
    ['l0', 'l1', 'l2'],
    ['r0', 'r1'],
  ]
  const maybe = (values) => among(...values, ...values, undefined)
  const date = maybe([
    '1850',
    '1889',
    '1889-03-03 10:00',
    '1889-03-03 10:00',
    '1889-03-03 11:00',
    '1900',
    'soon',
  ])
  const paragraph = fc
    .tuple(among('', '', '{r1}'), fc.subarray([...people, 'l0', 's0']))
    .map(([held, ids]) => held + ids.map((id) => `[[${id}]] `).join(''))
  const note = (kind, fields) => ({
    kind: among(...Array(9).fill(kind), 'chapter'),
    canon: among('draft', 'draft', 'canon', 'canon', 'canon', 'retconned'),
    trashedWith: among(...Array(12).fill(null), 's0'),
    release: maybe(releases),
    text: fc.array(paragraph, { minLength: 1, maxLength: 2 }).map((lines) => lines.join('\n')),
    ...fields,
  })
  const scene = {
    date,
    duration: maybe(['2h']),
    viewpoint: maybe(people),
    location: maybe(places),
    order: among('1', '2', '3'),
  }
  const record = (type, fields) => ({ type: among(type), ...fields })
  const knowledge = {
    character: among(...people),
    secret: among('l0', 'c1'),
    scene: maybe(scenes),
    mistaken: fc.boolean(),
  }
  const each = (ids, fields) => Object.fromEntries(ids.map((id) => [id, fields]))
  const fields = {
    s0: note('scene', scene),
    ...each(scenes.slice(1), note('scene', { ...scene, parent: among(null, null, null, 's0') })),
    ...each(
      people,
      note('character', { born: date, died: date, age: maybe([39]), firstAppearance: maybe(scenes) }),
    ),
    ...each(places, note('location', { location: among(undefined, undefined, undefined, ...places) })),
    ...each(releases, record('release', { title: among('Book'), order: fc.nat(2), ships: maybe(['s0']) })),
    ...each(['k0', 'k1'], record('knowledge', knowledge)),
    setup: record('setup', {
      ...{
        name: among('Gun'),
        state: among('open', 'paid off'),
        plantedIn: maybe(scenes),
        paidIn: maybe(scenes),
      },
      ...{ plantedBlock: among('p1'), paidBlock: among('p0') },
    }),
    thread: record('thread', {
      name: among('Debt'),
      axis: among('reading order', 'story date'),
      resolvedIn: maybe(scenes),
    }),
    cell: record('cell', { thread: among('thread'), scene: among(...scenes) }),
  }
  const stories = fc.record(
    Object.fromEntries(Object.entries(fields).map(([id, all]) => [id, fc.record(all)])),
  )
  const edits = Object.entries(fields).flatMap(([id, all]) =>
    Object.entries(all).map(([field, value]) => value.map((value) => ({ [id]: { [field]: value } }))),
  )
  const creations = [...people, ...scenes].map((like) => fc.record(fields[like]).map((made) => ({ made })))
  const writes = fc.array(fc.array(fc.oneof(...edits, ...creations), { minLength: 1, maxLength: 3 }), {
    minLength: 8,
    maxLength: 8,
  })

  const met = new Set()
  const property = fc.property(stories, writes, (story, writes) => {
    const old = new Set(findingsIn(story).map(({ key }) => key))
    const sorted = (findings) => findings.toSorted((a, b) => (a.key < b.key ? -1 : 1))
    return writes.every((write) => {
      const after = write.reduce(changed, story)
      const expected = findingsIn(after).filter(({ key }) => !old.has(key))
      for (const { rule } of expected) met.add(rule)
      return isDeepStrictEqual(sorted(recheck(story, after).added), sorted(expected))
    })
  })
  fc.assert(property, { seed: 11, numRuns: 200 })
  t.deepEqual([...met].sort(), Object.keys(continuityRules).sort(), 'every rule came up')
  t.end()
})
