import { newId, readDate, Story } from '@inkwarden/protocol'
import fc from 'fast-check'
import test from 'tape'
import { cardSize, freeSpot } from '../../app/src/lib/views/canvas/spots.ts'
import { matching } from '../../app/src/lib/views/fields/picks.ts'
import { numberReading, readWhole } from '../../app/src/lib/views/fields/readings.ts'
import { bowsOf, curveBetween } from '../../app/src/lib/views/graph/curves.ts'
import { outlineRows } from '../../app/src/lib/views/outline/rows.ts'
import { plotRows, rangeOf } from '../../app/src/lib/views/plot/threads.ts'
import { layOut, tangles } from '../../app/src/lib/views/relationships/layout.ts'
import { coreOf, webOf } from '../../app/src/lib/views/relationships/web.ts'
import { arcsOf, stretchesOf } from '../../app/src/lib/views/setups/arcs.ts'
import { Axis, pack } from '../../app/src/lib/views/timeline/axis.ts'
import { timelineOf } from '../../app/src/lib/views/timeline/moments.ts'

/** Notes are `[kind, title, fields]`, in order. A note's id is its title. */
function storyOf(notes, records = []) {
  const all = [
    ...notes.map(([kind, title, fields], order) => ({
      ...{ type: 'note', id: title, kind, title, order, parent: null, canon: 'draft', trashedWith: null },
      ...fields,
    })),
    ...records.map((record) => ({ id: newId(), ...record })),
  ]
  return new Story(new Map(all.map((record) => [record.id, record])))
}

const book = [
  ['chapter', 'One'],
  ['scene', 'Dawn', { parent: 'One', date: '1889-03-03 06:00', duration: '2h', targetWords: 500 }],
  ['scene', 'Noon', { parent: 'One', date: '1889-03-03 12:00', targetWords: 700 }],
  ['chapter', 'Two'],
  ['scene', 'Flashback', { parent: 'Two', date: '1889-03-02 20:00' }],
  ['scene', 'Later', { parent: 'Two' }],
  ['character', 'Mara', { born: '1850', died: 'young' }],
  ['timeline', 'The war'],
]
const titles = (notes) => notes.map(({ title }) => title)

test('the timeline sorts moments into lanes, and lists what it cannot place', (t) => {
  const story = storyOf(
    [...book, ['scene', 'Cut', { date: '1889', canon: 'retconned' }]],
    [
      { type: 'thread', id: 'debt', name: 'The debt' },
      { type: 'event', title: 'Storm', start: '1889-03-03', end: '1889-03-04', thread: 'debt' },
      { type: 'event', title: 'Siege', start: '1870', note: 'The war' },
    ],
  )
  const labels = ({ lanes }) => lanes.map(({ name, moments }) => [name, ...moments.map(({ label }) => label)])
  const whole = timelineOf(story, { lives: true })
  t.deepEqual(labels(whole), [
    ['Scenes', 'Flashback', 'Dawn', 'Noon'],
    ['The debt', 'Storm'],
    ['Events', 'Siege'],
    ['Births and deaths', 'Mara is born'],
  ])
  t.equal(whole.lanes[1].moments[0].end, readDate('1889-03-05').start, 'an event takes in its last day')
  t.deepEqual(
    whole.unplaced.map(({ note, field }) => `${note.title} ${field}`),
    ['Later date', 'Mara died'],
  )
  t.deepEqual(labels(timelineOf(story, { lives: true, within: 'The war' })), [['Events', 'Siege']])
  t.end()
})

test('the axis cuts decades short and gives hours room', (t) => {
  const moments = timelineOf(storyOf(book), { lives: true }).lanes.flatMap((lane) => lane.moments)
  const axis = new Axis(moments, 1)
  const x = (date) => axis.x(readDate(date).start)
  t.deepEqual(
    axis.breaks.map(({ minutes }) => Math.floor(minutes / 525_600)),
    [39],
  )
  t.ok(x('1889-03-03 12:00') - x('1889-03-03 06:00') > 50)
  t.ok(x('1889-03-03 12:00') - x('1850') < 400)
  t.end()
})

test('any dates keep their order on the axis, and none covers another', (t) => {
  const minute = fc.oneof(fc.integer({ min: -3e9, max: 3e9 }), fc.integer({ min: 0, max: 5_000 }))
  const spans = fc.array(fc.tuple(minute, fc.nat(100_000), fc.constantFrom('scene', 'event', 'born')), {
    minLength: 1,
  })
  const property = fc.property(spans, fc.constantFrom(0.25, 1, 4), (all, zoom) => {
    const moments = all
      .sort(([a], [b]) => a - b)
      .map(([start, length, kind]) => ({
        kind,
        label: 'A title',
        time: { start, end: start + 1, precision: 'minute' },
        end: start + length,
      }))
    const placed = pack(moments, new Axis(moments, zoom))
    return placed.every(
      (later, index) =>
        later.length >= 0 &&
        placed
          .slice(0, index)
          .every(
            ({ x, width, row, moment }) =>
              x < later.x === moment.time.start < later.moment.time.start &&
              (row !== later.row || x + width <= later.x),
          ),
    )
  })
  t.doesNotThrow(() => fc.assert(property, { seed: 5 }))
  t.end()
})

test('a thread’s range follows its own axis', (t) => {
  const story = storyOf(book)
  const within = (thread) => titles(story.scenes.filter(rangeOf(story, thread)))
  const both = { fromScene: 'Noon', toScene: 'Two', toDate: '1889-03-03' }
  t.deepEqual(within({ ...both, axis: 'reading order' }), ['Noon', 'Flashback', 'Later'])
  t.deepEqual(within({ ...both, axis: 'story date' }), ['Dawn', 'Noon', 'Flashback'])
  t.deepEqual(titles(plotRows(story, 'story date')), ['Flashback', 'Dawn', 'Noon', 'Later'])
  const divided = storyOf(book, [
    { type: 'thread', id: 'debt' },
    { type: 'cell', thread: 'debt', scene: 'Two' },
  ])
  t.ok(
    titles(plotRows(divided, 'reading order')).includes('Two'),
    'a chapter keeps its cells once it has scenes',
  )
  t.end()
})

test('the outline adds up words and targets, and setups find their scenes', (t) => {
  const story = storyOf(book, [{ type: 'setup', name: 'Bell', plantedIn: 'Noon', paidIn: 'Two' }])
  const rows = outlineRows(story, new Map(Object.entries({ One: 5, Dawn: 100, Noon: 20, Mara: 9 })))
  t.deepEqual(
    rows.map(({ id }) => id),
    ['One', 'Dawn', 'Noon', 'Two', 'Flashback', 'Later'],
  )
  t.deepEqual([rows[0].words, rows[0].targetInside], [125, 1200])
  t.deepEqual(
    arcsOf(story).map(({ planted, paid }) => [planted, paid]),
    [[1, 2]],
  )
  t.deepEqual(titles(stretchesOf(story, 4)), ['Dawn', 'Noon', 'Flashback', 'Later'])
  t.deepEqual(titles(stretchesOf(story, 3)), ['One', 'Two'])
  t.end()
})

test('a crowded map keeps its main and best-connected characters', (t) => {
  const cast = ['Loner', 'Aunt', 'Hub', 'Maid'].map((name) => ['character', name])
  const story = storyOf(
    [...cast, ['character', 'Hero', { tier: 'main' }]],
    ['Aunt', 'Maid'].map((to) => ({ type: 'relationship', from: 'Hub', to, label: 'kin' })),
  )
  const { notes, ties } = coreOf(webOf(story, { factions: true }), 3)
  t.deepEqual(titles(notes), ['Aunt', 'Hub', 'Hero'])
  t.deepEqual(
    ties.map(({ name }) => name),
    ['Hub and Aunt: kin'],
  )
  t.end()
})

test('the map is untangled, and a newcomer moves nobody', (t) => {
  const ties = ['ab', 'bc', 'cd', 'de', 'ea', 'af', 'cg', 'gh', 'ce'].map(([from, to]) => ({ from, to }))
  const places = layOut([...'abcdefgh'], ties, new Map())
  t.equal(tangles(places, ties), 0)
  const later = layOut([...'abcdefghi'], [...ties, { from: 'i', to: 'a' }], places)
  t.deepEqual([...later].slice(0, -1), [...places])
  t.end()
})

test('ties between the same two pieces stay apart, and a new card covers none', (t) => {
  const boxes = { a: { x: 0, y: 0, width: 100, height: 40 }, b: { x: 300, y: 0, width: 100, height: 40 } }
  const ties = [
    { id: 'there', from: 'a', to: 'b' },
    { id: 'back', from: 'b', to: 'a' },
  ]
  const [there, back] = ties.map(({ id, from, to }) =>
    curveBetween(boxes[from], boxes[to], bowsOf(ties).get(id)).at(0.5),
  )
  t.ok(Math.abs(there.y - back.y) > 24)
  t.notOk(curveBetween(boxes.a, boxes.a, 0).path.includes('NaN'), 'even with one on top of the other')

  const cards = []
  while (cards.length < 12) cards.push(freeSpot(cards, { x: 0, y: 0 }))
  const covers = (a, b) => a !== b && Math.abs(a.x - b.x) < cardSize.x && Math.abs(a.y - b.y) < cardSize.y
  t.notOk(cards.some((a) => cards.some((b) => covers(a, b))))
  t.end()
})

test('names and numbers are read as people type them', (t) => {
  const picks = [
    { label: 'Anne-Zoë' },
    { label: 'Zoë O’Neil' },
    { label: 'Mara', aliases: ['Zoe'] },
    { label: 'Tom' },
  ]
  const found = (query) => matching(picks, query).map(({ label }) => label)
  t.deepEqual(found(' zoe'), ['Mara', 'Zoë O’Neil', 'Anne-Zoë'])
  t.deepEqual(found("o'neil zo"), ['Zoë O’Neil'])
  t.deepEqual(['1,200', '1 200', '1.200', '1.5', '2k'].map(readWhole), [
    1200,
    1200,
    1200,
    undefined,
    undefined,
  ])
  t.deepEqual([numberReading('age', '0'), numberReading('targetWords', '0').verdict], [undefined, 'refused'])
  t.end()
})
