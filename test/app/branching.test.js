import { advance, compile, startPlay, Story } from '@inkwarden/protocol'
import fc from 'fast-check'
import test from 'tape'
import { drawingOf } from '../../app/src/lib/branching/graph/drawing.ts'
import { layOut, pitch, sceneSize } from '../../app/src/lib/branching/graph/layout.ts'
import { momentOf, replay } from '../../app/src/lib/branching/play/replay.ts'
import { heldFields, spokenAs } from '../../app/src/lib/branching/scene/parts.ts'

const note = (kind, title, more) => ({
  ...{ type: 'note', id: title, kind, title, order: 0, parent: null, trashedWith: null, aliases: [] },
  ...more,
})

/** Each scene is its lines, then its choices as `[to, condition]`. A record's id is its title, text or target. */
function storyOf(scenes) {
  const records = Object.entries(scenes).flatMap(([id, parts], at) => [
    { type: 'graphScene', id, title: id, chapter: 'One', order: at, entry: at === 0, ending: id === 'end' },
    ...parts.map((part, order) =>
      typeof part === 'string'
        ? { type: 'beat', id: part, scene: id, order, kind: 'narration', text: part }
        : {
            type: 'edge',
            id: `to ${part[0]}`,
            from: id,
            order,
            to: part[0],
            label: part[0],
            condition: part[1],
          },
    ),
  ])
  const fixed = [
    note('chapter', 'One'),
    note('character', 'Mara Oye', { aliases: ['Mara'] }),
    { type: 'variable', id: 'key', name: 'key', kind: 'boolean' },
  ]
  return new Story(new Map([...fixed, ...records].map((record) => [record.id, record])))
}

test('a layout keeps placed scenes where they are, and covers none with another', async (t) => {
  const place = fc.record({ x: fc.integer({ min: -600, max: 600 }), y: fc.integer({ min: -200, max: 900 }) })
  const spot = fc.record({
    at: fc.option(place, { nil: undefined, freq: 2 }),
    next: fc.array(fc.nat(29).map(String), { maxLength: 4 }),
  })
  const holds = (given) => {
    const spots = given.map((each, id) => ({ ...each, id: String(id) }))
    const places = layOut(spots)
    const covers = (a, b) => Math.abs(a.x - b.x) < sceneSize.x && Math.abs(a.y - b.y) < sceneSize.y
    return spots.every(({ id, at }) =>
      at
        ? places.get(id) === at
        : spots.every((other) => other.id === id || !covers(places.get(id), places.get(other.id))),
    )
  }
  t.doesNotThrow(() =>
    fc.assert(fc.property(fc.array(spot, { maxLength: 30 }), holds), { seed: 1, numRuns: 200 }),
  )
})

test('a layout runs down the page, with choices in their order and ways back ignored', async (t) => {
  const graph = { start: ['left', 'right'], left: ['end', 'start'], right: ['end', 'right'], end: [] }
  const places = layOut(Object.entries(graph).map(([id, next]) => ({ id, next })))
  t.deepEqual(
    [...places].map(([id, { x, y }]) => `${id} ${x / pitch.x} ${y / pitch.y}`),
    ['start 0 0', 'left -0.5 1', 'right 0.5 1', 'end 0 2'],
  )
  const chain = Array.from({ length: 20_000 }, (_, at) => ({ id: `${at}`, next: [`${at + 1}`] }))
  t.equal(layOut(chain).get('19999').y, 19_999 * pitch.y, 'however long the story')
})

test('an edge bends round a scene in its way, and carries its findings', async (t) => {
  const story = storyOf({ start: [['middle', 'kee']], middle: [['end']], end: [] })
  const back = { type: 'edge', id: 'back', from: 'end', to: 'start', order: 0 }
  const { ties } = drawingOf(compile(story.with([{ id: 'back', data: back }])), 'One')
  t.deepEqual(
    ties.map(({ id, bow, tone }) => [id, bow !== 0, tone]),
    [
      ['to middle', false, 'danger'],
      ['to end', false, undefined],
      ['back', true, 'warning'],
    ],
  )
})

test('a reading follows the story as it changes', async (t) => {
  const scenes = { start: ['a', 'b', ['end'], ['door', 'key']], end: ['c', 'd'], door: ['e'] }
  const script = compile(storyOf(scenes))
  const plays = [startPlay(script)]
  for (const edge of [undefined, undefined, 'to end', undefined])
    plays.push(advance(script, plays.at(-1), edge))
  const trail = plays.map(momentOf)
  const read = (changes, stops = trail) => {
    const { moments, cut } = replay(compile(storyOf({ ...scenes, ...changes })), undefined, stops)
    return moments.map(({ play }) => play.text ?? play.at).join(' ') + (cut ? ', cut' : '')
  }

  t.equal(read({}), 'a b choice c d')
  t.equal(
    read({ start: ['x', 'a', 'b', 'y', ['end']], end: ['c', 'z', 'd', 'w'] }),
    'x a b y choice c z d',
    'new lines',
  )
  t.equal(read({ start: [['end']], end: ['d'] }), 'choice d', 'earlier lines removed')
  t.equal(read({ end: ['c', 'w'] }), 'a b choice c w', 'the present line removed')
  t.equal(read({ start: ['b', 'a', ['end']] }), 'b a choice c d', 'lines reordered')
  t.equal(read({ start: ['a', 'b', ['door']] }), 'a b choice, cut', 'the choice removed')
  t.equal(read({ start: ['a', 'b', ['end', 'key'], ['door']] }), 'a b choice, cut', 'the choice shut')
  const byHand = trail.with(1, { ...trail[1], values: [['key', true]] })
  t.equal(
    read({ start: ['a', ['end', 'key']] }, byHand),
    'a choice c d',
    'a value set by hand outlasts its line',
  )
})

test('a name and a colon make a line only for one of the cast', async (t) => {
  const story = storyOf({})
  const read = (text) => Object.values(spokenAs(story, text))
  t.deepEqual(read('mara: Who: me?'), ['line', 'Mara Oye', 'Who: me?'])
  t.deepEqual(read('Mara Oye：誰？'), ['line', 'Mara Oye', '誰？'])
  t.deepEqual(read('Warning: ice.'), ['narration', undefined, 'Warning: ice.'])
})

test('only what the server would refuse is held back', async (t) => {
  t.deepEqual(heldFields({ type: 'edge', label: 'Go', condition: 'key and' }), ['condition'])
  t.deepEqual(heldFields({ type: 'edge', condition: 'unknown > 1' }), [])
  t.ok(heldFields({ type: 'beat', kind: 'set', variable: 'key', value: ' ' }).includes('value'))
  t.ok(heldFields({ type: 'beat', kind: 'narration', text: 'x'.repeat(5_001) }).includes('text'))
})
