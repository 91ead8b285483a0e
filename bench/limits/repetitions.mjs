// One short string, repeated up to a limit, is what makes a regular expression backtrack or a loop go quadratic.
import { limits } from '@inkwarden/protocol'

const units = [
  ' ',
  '\n',
  ' \n',
  'a',
  'a ',
  'A ',
  'A. ',
  'One short paragraph.\n\n',
  '1',
  '-',
  '.',
  '"',
  '“a',
  '*a ',
  '_',
  '[',
  '[[a',
  '![',
  '^[',
  '](',
  '<',
  '`a',
  '\\',
  '> ',
  '- ',
  '|',
  '{',
  ':',
  '\u0301',
  '字',
]
const filled = (unit, length, [start, end] = ['A ', ' z']) =>
  start + unit.repeat((length - start.length - end.length) / unit.length) + end
const { writeCharacters, message } = limits

/** Each takes a stage and a unit. Any answer will do but a failure of the server. */
const inputs = {
  'write_text, read and search': async ({ tool, note, send }, unit) => {
    const id = await note()
    const answers = [
      await tool('write_text', { note: id, text: filled(unit, writeCharacters) }),
      await tool('read', { note: id }),
      await tool('search', { query: filled(unit, 1_000) }),
      await tool('edit_text', { note: id, find: filled(unit, 20_000, ['', 'q']), replace: 'b' }),
    ]
    await send({ type: 'note.trash', note: id }, { type: 'trash.empty' })
    return answers.join()
  },
  edit_text: async ({ tool, note }, unit) =>
    tool('edit_text', { note: await note(), find: 'salt', replace: filled(unit, writeCharacters - 10) }),
  write_scene: async ({ tool }, unit) =>
    (await tool('write_scene', {
      scene: 'A',
      chapter: 'Chapter 1',
      beats: filled(unit, writeCharacters, ['~ ', 'z']),
    })) +
    (await tool('write_scene', { scene: 'A', chapter: 'Chapter 1', edges: filled(unit, writeCharacters) })),
  'a guided request': async ({ guide }, unit) =>
    [
      await guide(filled(unit, message, ['Rename ', ' z'])),
      await guide(filled(unit, message, ['Fix ', ' z'])),
    ].join(),
  'an inline draft': async ({ post, project, note }, unit) =>
    post(
      `${project}/notes/${await note()}/inline/draft`,
      JSON.stringify({
        request: { action: 'continue', before: filled(unit, 6_000) },
        text: filled(unit, writeCharacters),
      }),
    ),
  'a model’s reply': ({ ask }, unit) => ask({ paced: [filled(unit, 200_000, ['<tool_call>', 'z'])] }),
  'a text file': ({ upload }, unit) => upload('book.txt', filled(unit, 60_000, ['Chapter 1\n\nA ', ' z'])),
  'a Markdown file': ({ upload }, unit) => upload('book.md', filled(unit, 60_000, ['# A ', ' z'])),
}

export const repetitions = Object.entries(inputs).flatMap(([name, send]) =>
  units.map((unit) => [
    `Repeated: ${JSON.stringify(unit)} in ${name}`,
    undefined,
    (stage) => send(stage, unit),
  ]),
)
