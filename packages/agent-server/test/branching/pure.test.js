import assert from 'node:assert/strict'
import { advance, compile, historyOf, limits, ordersBetween, startPlay, withValue } from '@inkwarden/protocol'
import { evaluate, literalOf, parseExpression, renamedIn, typeMistake } from '@inkwarden/protocol/rules'
import fc from 'fast-check'
import test from 'tape'
import { grow, storyOf } from '#src/authority/seeding.js'
import { beatLine, edgeLine, linesIn, readBeat, readEdge } from '#src/story/graph-lines.js'
import { rewritten } from '#src/story/graph-rewrite.js'
import { branchingSample } from '#src/transfer/branching-sample.js'
import { exportInk } from '#src/transfer/export-ink.js'
import { dice, inkWalker, randomStory, storyWith, walk } from './stories.js'
import { fuzzing } from '../../../../test/support/fuzz.js'

const values = { gold: 7, seen: true, name: 'Ada', mood: 'calm' }
const types = {
  gold: { kind: 'number' },
  seen: { kind: 'boolean' },
  name: { kind: 'text' },
  mood: { kind: 'choice', choices: ['calm', 'cross'] },
}
const typeOf = (name) => (Object.hasOwn(types, name) ? types[name] : `No ${name}.`)
const say = (text) => ({ kind: 'narration', text })
const set = (variable, value) => ({ kind: 'set', variable, value })

test('expressions have the usual precedence, take the usual spellings, and cannot fail', (t) => {
  for (const [source, value] of [
    ['1 + 2 * 3 - 4', 3],
    ['10 - 3 - 2', 5],
    ['-7 / 2', -3],
    ['-7 % 2', -1],
    ['gold / 0 + gold % 0', 0],
    ['0 * -1', 0],
    ['1000000000 * 1000000000', 1e9],
    ['not gold > 9 and seen or false', true],
    ["gold ≥ 7 && !(name = “Bo”) AND mood is not 'cross'", true],
    ['name == "A\\"da"', false],
  ])
    t.equal(
      evaluate(parseExpression(source), (name) => values[name]),
      value,
      source,
    )
  t.equal(
    renamedIn('Gold>1 and name=="gold" or golden', new Map([['gold', 'coins']])),
    'coins>1 and name=="gold" or golden',
  )
  t.end()
})

test('a mistake points at its place', (t) => {
  for (const [source, place, message] of [
    ['gold >', '', /it ends/],
    ['gold > 1.5', '1.5', /whole/],
    ['name == "Ada', '"', /never closed/],
    ['1 < gold < 9', '<', /two comparisons/],
    ['constructor.x', '.', /operator/],
    ['seen and silver', 'silver', /No silver/],
    ['seen and gold', 'gold', /a number, where true or false/],
    ['"sad" == mood', '"sad"', /not one of "calm", "cross"/],
    ['gold + 1', 'gold + 1', /a number/],
    [`${'('.repeat(17)}seen${')'.repeat(17)}`, '(', /16/],
    [`seen${' '.repeat(497)}`, ' ', /500/],
  ]) {
    const parsed = parseExpression(source)
    const mistake = parsed.message ? parsed : typeMistake(parsed, types.seen, typeOf)
    t.equal(source.slice(mistake.start, mistake.end), place, source)
    t.match(mistake.message, message)
  }
  t.end()
})

test('any text is refused with a place in it, or gives a value of its type', (t) => {
  const piece = fc.constantFrom(
    ...'gold seen name mood 3 0 true ( ) not and or - + * / % == != < "calm" " \\ . __proto__'.split(' '),
  )
  const sources = fc.oneof(
    { weight: 9, arbitrary: fc.array(piece, { maxLength: 5 }).map((all) => all.join(' ')) },
    { weight: 1, arbitrary: fc.string({ unit: 'binary' }) },
  )
  let evaluated = 0
  fc.assert(
    fc.property(sources, fc.constantFrom('boolean', 'number'), (source, kind) => {
      const parsed = parseExpression(source)
      const mistake = parsed.message ? parsed : typeMistake(parsed, { kind }, typeOf)
      if (mistake) return mistake.start >= 0 && mistake.start <= mistake.end && mistake.end <= source.length
      evaluated++
      return typeof evaluate(parsed, (name) => values[name]) === kind
    }),
    fuzzing(6_000),
  )
  t.ok(evaluated > 20)
  t.end()
})

test('a condition with only the brackets that it needs is read as it was built, also after a rename', (t) => {
  const levels = [
    ['or'],
    ['and'],
    ['not'],
    ['==', '!=', '<', '>='],
    ['+', '-'],
    ['*', '/', '%'],
    ['negative'],
  ]
  const levelOf = ({ is, operator = is }) => levels.findIndex((signs) => signs.includes(operator)) >>> 0
  const leaf = fc.oneof(
    fc.constantFrom('gold', 'Ünï_2', '金').map((name) => ({ is: 'variable', name })),
    fc
      .oneof(
        fc.nat(99),
        fc.boolean(),
        fc.string({ unit: fc.constantFrom(...'"\'\\“” (', 'gold'), maxLength: 4 }),
      )
      .map((value) => ({ is: 'value', value })),
  )
  const operator = fc.constantFrom(...levels.flat().filter((sign) => !['not', 'negative'].includes(sign)))
  const { tree } = fc.letrec((again) => ({
    tree: fc.oneof(
      { maxDepth: 4 },
      leaf,
      fc.record({ is: fc.constantFrom('not', 'negative'), operand: again('tree') }),
      fc.record({ is: fc.constant('operation'), operator, left: again('tree'), right: again('tree') }),
    ),
  }))
  function written(node, least = 0) {
    const level = levelOf(node)
    if (node.is === 'variable') return node.name
    if (node.is === 'value') return literalOf(node.value)
    const text = node.operand
      ? `${node.is === 'not' ? 'not ' : '-'}${written(node.operand, level)}`
      : `${written(node.left, level + (level === 3))} ${node.operator} ${written(node.right, level + 1)}`
    return level < least ? `(${text})` : text
  }
  const shape = (node, rename = {}) =>
    JSON.parse(JSON.stringify(node), (key, value) =>
      key === 'name' ? (rename[value] ?? value) : ['start', 'end'].includes(key) ? undefined : value,
    )
  const property = fc.property(tree, (node) => {
    assert.deepEqual(shape(parseExpression(written(node))), shape(node))
    const renamed = renamedIn(written(node), new Map([['gold', 'coins']]))
    assert.deepEqual(shape(parseExpression(renamed)), shape(node, { gold: 'coins' }))
  })
  t.doesNotThrow(() => fc.assert(property, fuzzing(300)))
  t.end()
})

test('the compiler names each kind of fault once', (t) => {
  const story = storyWith(
    {
      one: {
        start: {
          beats: [
            set('silver', '1'),
            set('gold', 'true'),
            set('far', 'true'),
            { kind: 'line', text: 'Hm.' },
            { kind: 'sound' },
          ],
          edges: [{ label: 'Jump' }, ...['pit', 'gate', 'loop', 'fork'].map((to) => ({ label: to, to }))],
        },
        pit: {},
        gate: {
          edges: [
            { to: 'end', condition: 'gold > 3' },
            { to: 'end', condition: 'gold < 3' },
          ],
        },
        fork: {
          edges: [
            { to: 'end', condition: 'gold > 3' },
            { to: 'end', condition: 'gold <= 3' },
          ],
        },
        loop: { edges: [{ to: 'loop' }] },
        lost: { ending: true },
        end: { ending: true },
      },
      two: { island: { ending: true } },
    },
    [
      { name: 'gold', kind: 'number' },
      { name: 'far', kind: 'boolean', chapter: 'two' },
    ],
  )
  t.deepEqual(
    compile(story).findings.map(({ rule, message }) => `${rule}: ${message}`),
    [
      'unknown-variable: In “start”: There is no variable “silver”.',
      'mistyped: In “start”: true is true or false, where a number is needed. (true)',
      'unknown-variable: In “start”: “far” belongs to the chapter “two”.',
      'missing-cast: In “start”: Someone who is not in the cast has a line.',
      'missing-asset: In “start”: A sound is missing.',
      'missing-target: In “start”: The choice “Jump” leads nowhere.',
      'dead-end: “pit” is a dead end: it has no edge, and is not an ending.',
      'dead-end: “gate” has no way on if gold is 3.',
      'dead-end: No ending can be reached from “loop”.',
      'unreachable: “lost” cannot be reached.',
      'unreachable: Nothing leads from the start of the story to “island” in “two”.',
    ],
  )
  t.match(startPlay(compile(story)).problem, /silver/, 'play stops at an error')
  t.match(startPlay(compile(story), 'loopxxxx').problem, /circle/)
  t.throws(() => exportInk(story, 'T'), /6 errors/)
  t.end()
})

test('play tries diversions, choices and the way onward in turn, resets a chapter, and steps back', (t) => {
  const script = compile(
    storyWith(
      {
        one: {
          hall: {
            beats: [set('visits', 'visits + 1'), set('here', 'here + 1'), say('Hall.')],
            edges: [
              { to: 'end' },
              { to: 'yard', label: 'Out', condition: 'visits < 2' },
              { to: 'cell', condition: 'visits > 5' },
            ],
          },
          cell: { ending: true },
          end: { ending: true },
        },
        two: { yard: { edges: [{ to: 'hall' }] } },
      },
      [
        { name: 'here', kind: 'number', chapter: 'one' },
        { name: 'visits', kind: 'number' },
      ],
    ),
  )
  const choice = advance(script, startPlay(script))
  t.equal(advance(script, choice, 'unknown0'), choice)
  const again = advance(script, choice, choice.choices[0].edge)
  t.deepEqual(
    [[...again.values.values()], [...again.previous.values.values()]],
    [
      [1, 2],
      [1, 1],
    ],
  )
  t.deepEqual(
    historyOf(advance(script, again)).map(({ at, scene }) => `${at} ${scene.title}`),
    ['line hall', 'choice hall', 'line hall', 'ending end'],
  )
  t.equal(withValue(script, choice, 'visits', 9).scene.title, 'cell')
  t.equal(withValue(script, choice, 'visits', 1.5), choice)
  t.end()
})

test('rewriting a list gives that list, and orders always fall between their neighbours', (t) => {
  const list = fc.array(fc.constantFrom(...'abcde'), { maxLength: 8 })
  fc.assert(
    fc.property(fc.array(list, { maxLength: 12 }), (versions) => {
      let stored = []
      for (const lines of versions) {
        const { slots, removed } = rewritten(
          stored,
          lines.map((line) => ({ line })),
          ({ line }) => line,
        )
        const kept = stored.filter(
          (each) => !removed.includes(each) && !slots.some(({ was }) => was === each),
        )
        stored = [...kept, ...slots.map(({ draft, order }) => ({ ...draft, order }))].sort((a, b) =>
          a.order < b.order ? -1 : 1,
        )
        assert.deepEqual(
          stored.map(({ line }) => line),
          lines,
        )
      }
    }),
    { seed: 2 },
  )
  let last
  for (let count = 0; count < 2_000; count++) [last] = ordersBetween(last, undefined)
  t.ok(last.length < 200, 'adding at the end keeps them short')
  t.end()
})

test('inkjs plays the export of a random story as we play it', (t) => {
  const met = { choices: 0, ending: 0 }
  for (let seed = 1; seed <= Number(process.env.INK_STORIES ?? 25); seed++) {
    const story = randomStory(dice(seed))
    const inInk = inkWalker(exportInk(story, 'A // title -> {here}'))
    for (let turn = 0; turn < 4; turn++) {
      const ours = walk(compile(story), dice(turn * 7_919))
      assert.deepEqual(inInk(dice(turn * 7_919)), ours)
      for (const kind of ['choices', 'ending']) met[kind] += ours.filter((event) => event[kind]).length
    }
    for (const beat of story.all('beat').filter(({ kind }) => kind !== 'line')) {
      const { kind, text, variable, value } = beat
      assert.deepEqual(
        linesIn(beatLine(story, beat)).map((line) => readBeat(story, line)),
        [kind === 'set' ? { kind, variable, value } : { kind, text }],
      )
    }
  }
  t.ok(met.choices > 200 && met.ending > 10, JSON.stringify(met))
  t.end()
})

test('inkjs takes the deepest expression that we do', (t) => {
  const deep = `${'1 + '.repeat(limits.expressionDepth - 1)}gold > 3`
  const story = storyWith(
    {
      one: {
        start: { beats: [say('A.')], edges: [{ label: 'Go', to: 'end', condition: deep }] },
        end: { ending: true },
      },
    },
    [{ name: 'gold', kind: 'number' }],
  )
  t.deepEqual(inkWalker(exportInk(story, 'T'))(dice(1)), walk(compile(story), dice(1)))
  t.end()
})

test('the sample compiles clean, and all four endings are met here and in inkjs', (t) => {
  const story = storyOf(grow(branchingSample(), 'person').records)
  const script = compile(story)
  t.deepEqual(script.findings, [])
  const inInk = inkWalker(exportInk(story, 'Sample'))
  const endings = new Set()
  for (let seed = 0; seed < 600; seed++) {
    const ours = walk(script, dice(seed * 104_729))
    if (!endings.has(ours.at(-1).ending)) assert.deepEqual(inInk(dice(seed * 104_729)), ours)
    endings.add(ours.at(-1).ending)
  }
  t.deepEqual([...endings].sort(), [
    'Damaged in transit',
    'Returned to owner',
    'Somewhere to fall',
    'Unclaimed',
  ])
  const edge = { label: 'Go -> on', to: 'Inn', condition: 'name == "[a]"' }
  t.deepEqual(readEdge(edgeLine(edge, String)), {
    label: edge.label,
    target: 'Inn',
    condition: edge.condition,
  })
  t.end()
})

test('a hub with a hundred conditions on as many variables is tried without listing their combinations', (t) => {
  const names = Array.from({ length: limits.edges }, (_, at) => `v${at}`)
  const edges = names.map((name, at) => ({ to: 'end', label: name, condition: `${name} > ${at * 5}` }))
  const story = storyWith(
    { one: { hub: { edges }, end: { ending: true } } },
    names.map((name) => ({ name, kind: 'number' })),
  )
  t.match(
    compile(story).findings[0].message,
    /^“hub” has no way on if v0 is 0 and v1 is 0 .* and v99 is 0\.$/,
  )
  t.end()
})
