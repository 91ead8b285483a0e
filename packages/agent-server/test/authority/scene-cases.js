import { compile } from '@inkwarden/protocol'

const chapter = (note, title) => ({
  type: 'note.create',
  note,
  parent: null,
  fields: { kind: 'chapter', title },
})

async function prepare(b) {
  await b.api('PATCH /api/projects/:project', { body: { branchingEnabled: true } })
  b.ids.One = 'chapter1'
  await b.send(
    chapter('chapter1', 'One'),
    chapter('chapter2', 'Two'),
    {
      type: 'record.create',
      record: 'variable',
      of: 'variable',
      fields: { name: 'wet', kind: 'boolean', chapter: 'chapter1' },
    },
    {
      type: 'scene.write',
      scene: 'scene001',
      chapter: 'chapter1',
      fields: { title: 'Quay' },
      beats: ['Fog.', 'Rain.'].map((text) => ({ kind: 'narration', text })),
      edges: [{ to: 'scene002', condition: 'wet' }],
      stubs: [{ scene: 'scene002', title: 'Inn' }],
    },
  )
}

const scriptOf = async (b) => compile((await b.read()).story)

/** For commands.test.js. */
export const sceneCases = {
  'scene.write': {
    prepare,
    command: ({ ids }) => ({
      type: 'scene.write',
      scene: 'scene001',
      beats: [
        { kind: 'line', speaker: ids.Tom, text: 'Ahoy.' },
        { kind: 'narration', text: 'Fog.' },
      ],
      edges: [{ to: 'scene002', label: 'Go in' }],
      replace: true,
    }),
    locks: 'One',
    async result(b) {
      const { beats, edges } = (await scriptOf(b)).start
      return [...beats.map(({ text }) => text), ...edges.map(({ label, condition }) => [label, condition])]
    },
    expected: ['Ahoy.', 'Fog.', ['Go in', undefined]],
  },
  'scene.move': {
    prepare,
    command: () => ({ type: 'scene.move', scenes: ['scene001', 'scene002'], chapter: 'chapter2' }),
    locks: 'One',
    result: async (b) =>
      (({ start, variables }) => [start.chapter, variables.get('wet').chapter])(await scriptOf(b)),
    expected: ['chapter2', 'chapter2'],
  },
  'scene.place': {
    prepare,
    command: () => ({ type: 'scene.place', places: { scene001: { x: 10, y: -20 }, scene002: null } }),
    locks: 'One',
    result: async (b) => [...(await scriptOf(b)).scenes.values()].map(({ x, y }) => [x, y]),
    expected: [
      [10, -20],
      [undefined, undefined],
    ],
  },
}
