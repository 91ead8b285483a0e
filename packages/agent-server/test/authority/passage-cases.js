import { anchorOn } from '#src/text/index.js'

/** A note's document as it is committed. */
export async function docOf(b, title) {
  const { view } = await b.read()
  const { texts, database } = b.server.services.authority.ledger
  const id = b.ids[title] ?? title
  return (await texts.get(database.sql, view.branch, id, view.heads.get(id)?.revision ?? 0)).doc
}

const commented = (b) =>
  b.send({
    type: 'comment.add',
    note: b.ids.Arrival,
    comment: 'comment1',
    text: 'Which?',
    quote: 'the lamps',
  })
const comment = async (b) => (await b.read()).story.find('comment', 'comment1')

/** Cases for the shared test of every command. */
export const passageCases = {
  'text.replaceAll': {
    command: () => ({ type: 'text.replaceAll', find: 'Mara', replace: 'Nora' }),
    result: async (b) => (await b.text('Arrival')).split('\n\n')[1],
    expected: 'Nora counted the lamps on the quay.',
  },
  'text.move': {
    prepare: async (b) => (await (await b.read()).blocks(b.ids.Arrival, 'settled'))[1].attrs.id,
    command: ({ ids }, from) => ({
      type: 'text.move',
      note: ids.Arrival,
      from,
      to: ids.Scraps,
      where: 'end',
    }),
    result: async (b) => [await b.text('Arrival'), await b.text('Scraps')],
    expected: ['The ferry came in *late* that night.', 'An old idea.\n\nMara counted the lamps on the quay.'],
  },
  'text.link': {
    command: ({ ids }) => ({ type: 'text.link', note: ids.Arrival, target: ids['Mara Quill'] }),
    result: async (b) => (await (await b.read()).markdown(b.ids.Arrival)).split('\n\n')[1],
    expected: '[[Mara Quill|Mara]] counted the lamps on the quay.',
  },
  'text.offer': {
    prepare: async (b) => anchorOn(await docOf(b, 'Arrival'), 'counted the lamps'),
    command: ({ ids }, { start, end, quote }) => ({
      type: 'text.offer',
      note: ids.Arrival,
      span: { start, end },
      was: quote,
      text: 'counted the gulls',
    }),
    result: async (b) => [
      (await b.text('Arrival')).split('\n\n')[1],
      (await b.text('Arrival', 'proposed')).split('\n\n')[1],
    ],
    expected: ['Mara counted the lamps on the quay.', 'Mara counted the gulls on the quay.'],
  },
  'comment.add': {
    command: ({ ids }) => ({
      type: 'comment.add',
      note: ids.Arrival,
      comment: 'comment1',
      text: 'Which?',
      quote: 'the lamps',
    }),
    result: async (b) => (({ text, author, anchor }) => [text, author, anchor.quote])(await comment(b)),
    expected: ['Which?', 'Ada', 'the lamps'],
  },
  'comment.edit': {
    prepare: commented,
    command: () => ({ type: 'comment.edit', comment: 'comment1', text: 'How many?' }),
    result: async (b) => (await comment(b)).text,
    expected: 'How many?',
  },
  'comment.resolve': {
    prepare: commented,
    command: () => ({ type: 'comment.resolve', comment: 'comment1', resolved: true }),
    result: async (b) => (await comment(b)).resolved,
    expected: true,
  },
  'comment.remove': {
    async prepare(b) {
      await commented(b)
      await b.send({
        type: 'comment.add',
        note: b.ids.Arrival,
        comment: 'comment2',
        replyTo: 'comment1',
        text: 'All.',
      })
    },
    command: () => ({ type: 'comment.remove', comment: 'comment1' }),
    result: async (b) => (await b.read()).story.all('comment'),
    expected: [],
  },
}
