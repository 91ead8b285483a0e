import { advance, ordersBetween, startPlay, Story, StoryRecord } from '@inkwarden/protocol'
import { literalOf } from '@inkwarden/protocol/rules'
import { Compiler } from 'inkjs/full'

/** A seeded source of choices. */
export function dice(seed) {
  const next = () => (seed = (Math.imul(seed, 1_664_525) + 1_013_904_223) >>> 0) / 2 ** 32
  const below = (count) => Math.floor(next() * count)
  return {
    below,
    pick: (all) => all[below(all.length)],
    some: (least, most, make) => Array.from({ length: least + below(most - least + 1) }, (_, at) => make(at)),
  }
}

const idOf = (name) => name.toLowerCase().padEnd(8, 'x')

/** A story from short names: `{ chapter: { scene: { beats, edges, ...fields } } }`. A chapter's first scene is its entry. */
export function storyWith(chapters, variables = [], speakers = { mara: 'Mara' }) {
  let made = 0
  const record = (type, fields) =>
    StoryRecord.parse({
      type,
      id: String(made++).padStart(8, '0'),
      origin: 'person',
      trusted: true,
      ...fields,
    })
  const note = (name, kind, title) => ({
    type: 'note',
    id: idOf(name),
    kind,
    title,
    aliases: [],
    parent: null,
    order: name,
    trashedWith: null,
  })
  const ordered = (all, make) =>
    ordersBetween(undefined, undefined, all.length).map((order, at) => make(all[at], order, at))
  const records = [
    ...Object.entries(speakers).map(([name, title]) => note(name, 'character', title)),
    ...variables.map((each) => record('variable', { ...each, chapter: each.chapter && idOf(each.chapter) })),
    ...Object.entries(chapters).flatMap(([chapter, scenes]) => [
      note(chapter, 'chapter', chapter),
      ...ordered(Object.entries(scenes), ([name, { beats = [], edges = [], ...fields }], order, at) => [
        record('graphScene', {
          id: idOf(name),
          chapter: idOf(chapter),
          title: name,
          order,
          entry: at === 0,
          ...fields,
        }),
        ...ordered(beats, (beat, order) =>
          record('beat', { ...beat, scene: idOf(name), order, speaker: beat.speaker && idOf(beat.speaker) }),
        ),
        ...ordered(edges, (edge, order) =>
          record('edge', { ...edge, from: idOf(name), order, to: edge.to && idOf(edge.to) }),
        ),
      ]).flat(),
    ]),
  ]
  return new Story(new Map(records.map((each) => [each.id, each])))
}

const scraps = [
  ...String.raw`-> ->-> <- <> { } | # [ ] ( ) \ \\ / // /* */ * + - = == === ~ : " ' & ! $ ^ , END DONE VAR CONST LIST`.split(
    ' ',
  ),
  ...[
    'INCLUDE ',
    'EXTERNAL ',
    'TODO:',
    'else:',
    '{x}',
    '{a|b}',
    '[b]',
    'https://a.b',
    '\\n',
    ' ',
    '  ',
    '\n',
    '\u00a0',
    'rain',
    '雨',
    '🌧',
    'é',
    '0',
  ],
]
const numbers = [0, 1, 2, 3, 7, 46_341, 999_999_999, 1_000_000_000]

/** A story without errors, whose words are full of ink's own syntax and whose numbers go to the limits. */
export function randomStory({ below, pick, some }) {
  const words = () =>
    some(1, 5, () => pick(scraps))
      .join('')
      .trim() || 'x'
  const line = () => words().replace(/\s+/g, ' ')
  const texts = ['', ...some(3, 3, line)]
  const choices = [...new Set(texts.slice(1))]
  const chapters = some(1, 3, (at) => `c${at}`)
  const names = ['n', 'END', '雨', 'é_e', 'e_e', 'times', 'temp', '雪', 'return']
  const variables = names.map((name, at) => {
    const kind = ['number', 'boolean', 'text', 'choice'][at % 4]
    const initial = {
      number: pick(numbers) * pick([1, -1]) || 0,
      boolean: pick([true, false]),
      text: pick(texts),
      choice: pick(choices),
    }[kind]
    return {
      name,
      kind,
      initial,
      chapter: at < 4 ? undefined : pick(chapters),
      ...(kind === 'choice' && { choices }),
    }
  })
  const known = (chapter, kind) =>
    variables.filter((each) => (each.chapter ?? chapter) === chapter && (kind ?? each.kind) === each.kind)
  const expression = (chapter, kind, depth) => {
    const of = (inner) => expression(chapter, inner, depth - 1)
    const literal = {
      number: pick(numbers),
      boolean: pick([true, false]),
      text: pick([...texts, ` ${texts[1]}`, ' ']),
      choice: pick(choices),
    }[kind]
    if (depth === 0 || kind === 'text' || kind === 'choice' || below(5) === 0)
      return below(3) ? pick(known(chapter, kind)).name : literalOf(literal)
    if (kind === 'number')
      return below(6) ? `(${of('number')} ${pick([...'+-*/%'])} ${of('number')})` : `-${of('number')}`
    return pick([
      () => `(not ${of('boolean')})`,
      () => `(${of('boolean')} ${pick(['and', 'or', '==', '!='])} ${of('boolean')})`,
      () => `(${of('number')} ${pick(['<', '<=', '>', '>=', '==', '!='])} ${of('number')})`,
      () => `(${of('text')} ${pick(['==', '!='])} ${of('text')})`,
      () => `(${pick(known(chapter, 'choice')).name} == ${of('choice')})`,
    ])()
  }
  const scenes = chapters.map((chapter) => some(2, 4, (at) => `${chapter}s${at}`))
  const sceneIn = (chapter, first) => {
    const beat = () => {
      const { name, kind } = pick(known(chapter))
      return pick([
        { kind: 'narration', text: words() },
        { kind: 'line', speaker: 'mara', text: words() },
        ...some(2, 2, () => ({ kind: 'set', variable: name, value: expression(chapter, kind, 3) })),
      ])
    }
    const edge = () => ({
      to: pick(scenes.flat()),
      label: below(4) ? words() : undefined,
      condition: below(3) ? expression(chapter, 'boolean', 2) : undefined,
    })
    // Each scene says something, because ink would never come back from a silent circle.
    const beats = [...some(0, 4, beat), { kind: 'narration', text: words() }, ...some(0, 2, beat)]
    return {
      title: line(),
      ending: !first && below(6) === 0,
      cast: [idOf('mara')],
      beats,
      edges: some(1, 4, edge),
    }
  }
  const graphs = chapters.map((chapter, at) => [
    chapter,
    Object.fromEntries(scenes[at].map((name, index) => [name, sceneIn(chapter, index === 0)])),
  ])
  return storyWith(Object.fromEntries(graphs), variables, { mara: line() })
}

const mostEvents = 80

/** What a reader meets in our player, choosing by the dice: lines, lists of choices with the numbers then, and an ending. */
export function walk(script, { pick }) {
  const events = []
  for (let play = startPlay(script); events.length < mostEvents;) {
    if (play.at === 'ending') return [...events, { ending: play.scene.title }]
    if (play.at === 'stuck') break
    if (play.at === 'line') events.push(play.speaker ? `${play.speaker.title}: ${play.text}` : play.text)
    else events.push({ choices: play.choices.map(({ label }) => label), values: [...play.values.values()] })
    play = advance(script, play, play.choices && pick(play.choices).edge)
  }
  return events
}

/** Compiles ink with inkjs, and gives the same kind of walk in it. Throws on an error or a warning. */
export function inkWalker(source) {
  const problems = []
  const compiler = new Compiler(source, {
    errorHandler: (message) => problems.push(message),
    pluginNames: [],
  })
  let ink
  try {
    ink = compiler.Compile()
  } catch (error) {
    problems.push(error.message)
  }
  if (problems.length > 0) throw new Error(`${problems.join('\n')}\n${source}`)
  const names = [...source.matchAll(/^VAR (\w+)/gm)].map(([, name]) => name)
  return ({ pick }) => {
    ink.ResetState()
    const events = []
    while (events.length < mostEvents) {
      if (ink.canContinue) {
        const text = ink.Continue().replace(/\n$/, '')
        if (text) events.push(text)
        const ending = ink.currentTags.find((tag) => tag.startsWith('ending: '))
        if (ending && events.length < mostEvents) return [...events, { ending: ending.slice(8) }]
      } else if (ink.currentChoices.length > 0) {
        const values = names
          .map((name) => ink.variablesState.$(name))
          .map((value) => (value === 0 ? 0 : value))
        events.push({ choices: ink.currentChoices.map(({ text }) => text), values })
        ink.ChooseChoiceIndex(pick(ink.currentChoices).index)
      } else break
    }
    return events
  }
}
