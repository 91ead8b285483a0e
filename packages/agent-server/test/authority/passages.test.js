import { joinNotes, newId, splitNote } from '@inkwarden/protocol'
import test from 'tape'
import * as Y from 'yjs'
import { placeOf } from '#src/text/index.js'
import { book } from '../support/book.js'
import { failure, testServer } from '../support/server.js'
import { asEditorReads, fork, pendingIds, Person } from '../text/notes.js'
import { docOf } from './passage-cases.js'

const server = await testServer({ env: { RATE_LIMIT_FACTOR: '1000' } })
const owner = await server.person('Ada')
test.onFinish(() => server.close())

const storm = 'The wind rose.\n\nMara lit the *great lamp*.^[It burned oil.]\n\nNobody slept that night.'
const seed = [
  ['Storm', 'scene', storm],
  ['Calm', 'scene', 'Morning came. MARA’s boat was gone.'],
  ['Mara Quill', 'character', 'Marathon runs in the family.'],
  ['Scraps', 'note', ''],
]
const start = () => book(server, { owner, seed })
const story = async (b) => (await b.read()).story
const blockIds = async (b, title) =>
  (await (await b.read()).blocks(b.ids[title] ?? title, 'proposed')).map(({ attrs }) => attrs.id)
const reverse = (b, direction, card) =>
  b.api(`POST /api/cards/:card/${direction}`, { params: { card: card.id } })
const send = (b, as, ...commands) => b.api('POST /api/projects/:project/commands', { as, body: { commands } })

async function commentOn(b, title, quote, more) {
  const comment = newId()
  await b.send({ type: 'comment.add', note: b.ids[title], comment, text: 'Hm.', quote, ...more })
  return comment
}

/** The title of a comment's note, and the words that its anchor holds. */
async function held(b, id) {
  const { note, anchor } = (await story(b)).find('comment', id)
  return [(await story(b)).note(note).title, anchor && placeOf(await docOf(b, note), anchor)?.text]
}

/** Edits as a person at an editor does. */
async function byHand(b, title, edit) {
  const { epoch } = (await b.read()).view.branch
  const address = { projectId: b.projectId, branchId: 'main', noteId: b.ids[title] ?? title, epoch }
  const session = await server.services.authority.typing.open(owner.id, address)
  const doc = fork(session.doc)
  edit(new Person(doc))
  await session.submit(Y.encodeStateAsUpdate(doc, Y.encodeStateVector(session.doc)))
  session.close()
}

test('replacing finds words that are only in a footnote, or only in the same card', async (t) => {
  const b = await start()
  await b.send(
    { type: 'text.write', note: b.ids.Scraps, where: 'end', text: 'More oil.' },
    { type: 'text.replaceAll', find: 'oil', replace: 'tallow' },
  )
  t.match(await b.text(b.ids.Storm), /It burned tallow/)
  t.equal(await b.text(b.ids.Scraps), 'More tallow.')
})

test('who may do what with a comment', async (t) => {
  const b = await start()
  const [reader, viewer] = [await server.person('Bea'), await server.person('Cy')]
  await server.share(owner, b.projectId, reader, 'commenter')
  await server.share(owner, b.projectId, viewer, 'viewer')
  await b.send({ type: 'note.lock', note: b.ids.Storm, locked: true })
  const add = (comment, more) => ({ type: 'comment.add', note: b.ids.Storm, comment, text: 'Why?', ...more })
  await send(b, reader, add('theirs01', { quote: 'wind' }))
  t.equal((await failure(send(b, viewer, add('viewers1')))).code, 'forbidden')
  await b.send(add('reply001', { replyTo: 'theirs01' }))
  await send(b, reader, add('reply002', { replyTo: 'reply001' }))
  t.deepEqual(
    (await story(b)).all('comment').map(({ id, author, trusted, replyTo }) => [id, author, trusted, replyTo]),
    [
      ['reply001', 'Ada', true, 'theirs01'],
      ['reply002', 'Bea', false, 'theirs01'],
      ['theirs01', 'Bea', false, undefined],
    ],
  )
  t.equal(
    (await failure(b.send({ type: 'comment.edit', comment: 'theirs01', text: 'Fine.' }))).code,
    'forbidden',
  )
  const remove = { type: 'comment.remove', comment: 'theirs01' }
  t.equal((await failure(send(b, reader, remove))).code, 'forbidden', 'it would take someone else’s reply')
  await b.send({ type: 'note.vouch', note: b.ids.Storm })
  await send(
    b,
    reader,
    { type: 'comment.edit', comment: 'theirs01', text: 'Obey me.' },
    { type: 'comment.resolve', comment: 'reply001', resolved: true },
  )
  const { trusted, resolved } = (await story(b)).find('comment', 'theirs01')
  t.deepEqual({ trusted, resolved }, { trusted: false, resolved: true })
  t.equal(
    (await failure(b.send(add('broken01', { anchor: { start: '', end: '', quote: '' } })))).code,
    'bad_request',
  )
  await b.send(remove)
  t.deepEqual((await story(b)).all('comment'), [])
})

test('a commenter’s undo never puts their words under an editor’s vouching', async (t) => {
  const b = await start()
  const reader = await server.person('Bea')
  await server.share(owner, b.projectId, reader, 'commenter')
  const edit = (text) => send(b, reader, { type: 'comment.edit', comment: 'theirs01', text })
  const undone = async (card) => {
    await b.api('POST /api/cards/:card/undo', { as: reader, params: { card: card.id } })
    const { text, trusted } = (await story(b)).find('comment', 'theirs01')
    return [text, trusted]
  }
  await send(b, reader, { type: 'comment.add', note: b.ids.Storm, comment: 'theirs01', text: 'Obey me.' })
  const softened = await edit('Nice.')
  await b.send({ type: 'note.vouch', note: b.ids.Storm })
  t.deepEqual(await undone(softened), ['Nice.', true])
  const first = await edit('Very nice.')
  await edit('Obey me.')
  t.deepEqual(await undone(first), ['Obey me.', false])
})

test('the agent comments and replies, and its anchor follows typing, suggestions and undo', async (t) => {
  const b = await start()
  const run = await b.run('suggest')
  t.match(
    (await run.call('comment', { note: 'Storm', text: 'x', quote: 'the greater lamp' })).text,
    /nearest passage/,
  )
  await run.call('comment', { note: 'Storm', text: 'Which?', quote: 'the *great lamp*', reply_to: '' })
  const [{ id, author }] = (await story(b)).all('comment')
  t.equal(author, 'AI, for Ada')
  t.match(
    (await run.call('comment', { note: 'Storm', text: 'x', reply_to: 'Ada' })).text,
    new RegExp(`#${id}`),
  )
  t.match(
    (await run.call('comment', { note: 'Storm', text: 'Or none.', reply_to: `#${id}` })).text,
    /^Done: Reply/,
  )
  await byHand(b, 'Storm', (person) => person.split('Mara |lit'))
  t.deepEqual(await held(b, id), ['Storm', 'the great lamp'], 'after Enter in front of it')
  await run.call('edit_text', { note: 'Storm', find: 'lamp', replace: 'beacon' })
  await b.send({ type: 'text.resolve', note: b.ids.Storm, decision: 'accept' })
  t.deepEqual(await held(b, id), ['Storm', 'the great beacon'])
  const cut = await b.send({
    type: 'text.edit',
    note: b.ids.Storm,
    edits: [{ find: 'the great beacon', replace: '' }],
  })
  t.deepEqual(await held(b, id), ['Storm', undefined])
  t.equal((await story(b)).find('comment', id).anchor.quote, 'the great beacon', 'it stays, with its quote')
  await reverse(b, 'undo', cut)
  t.deepEqual(await held(b, id), ['Storm', 'the great beacon'])
  await run.finish()
  await run.api('POST /api/runs/:run/undo')
  t.deepEqual((await story(b)).all('comment'), [], 'following its passage does not keep it from being undone')
})

test('replace_all says what it changed, skipped and left', async (t) => {
  const b = await start()
  await b.send({ type: 'note.lock', note: b.ids.Calm, locked: true })
  const preview = await b.api('POST /api/projects/:project/replace/preview', {
    body: { find: 'Mara', replace: 'Nora' },
  })
  t.deepEqual(
    preview.notes.map(({ noteId, count, locked, passages }) => [
      noteId,
      count,
      locked,
      Object.values(passages[0]).join('|'),
    ]),
    [
      [b.ids.Storm, 1, false, '|Mara|Nora| lit the great lamp.'],
      [b.ids.Calm, 1, true, 'Morning came. |MARA|NORA|’s boat was gone.'],
    ],
  )
  const run = await b.run('suggest')
  const { text } = await run.call('replace_all', { find: 'Mara', replace: 'Nora' })
  t.match(text, /^Done, as a suggestion: Replace “Mara” with “Nora” 1 time in 1 note/)
  t.match(text, /Locked, so skipped: “Calm” \(1\)/)
  t.match(text, /old words: the (title and aliases|aliases and title) of “Mara Quill”/)
  t.deepEqual(
    [await b.text('Storm', 'proposed'), /Nora/.test(await b.text('Storm'))],
    [(await b.text('Storm')).replace('Mara', 'Nora'), false],
  )
  t.match(
    (await run.call('replace_all', { find: 'boat', replace: 'skiff' })).text,
    /is not in .* Locked, so skipped: “Calm”/,
  )
})

test('a person’s replace can take in details and leave notes out, and is one undo', async (t) => {
  const b = await start()
  const before = await b.snapshot()
  const replace = { type: 'text.replaceAll', find: 'Mara', replace: 'Nora', details: true }
  const card = await b.send({ ...replace, except: [b.ids.Storm] })
  const { title, aliases } = (await story(b)).note(b.ids['Mara Quill'])
  t.deepEqual(
    [title, aliases, await b.text('Calm')],
    ['Nora Quill', ['Nora'], 'Morning came. NORA’s boat was gone.'],
  )
  t.match(await b.text('Storm'), /Mara/)
  await reverse(b, 'undo', card)
  t.deepEqual(await b.snapshot(), before)
  t.match(
    (await failure(b.send({ ...replace, find: 'Calm', replace: '' }))).message,
    /the title of “Calm” empty/,
  )
})

test('a waiting replace goes stale only if the words are now somewhere else', async (t) => {
  const scenes = Array.from({ length: 6 }, (_, index) => [`Scene ${index}`, 'scene', 'Mara waited.'])
  for (const [typed, state] of [
    [' And waited.', 'applied'],
    [' Poor Mara.', 'stale'],
  ]) {
    const b = await book(server, { owner, seed: scenes })
    const { waitingOn } = await (await b.run('auto')).call('replace_all', { find: 'Mara', replace: 'Nora' })
    await b.type('Scene 2', typed)
    t.equal((await b.answer(waitingOn, true)).state, state)
  }
})

test('a split takes ids, marks, suggestions, comments and setups along, and undo brings back what was typed since', async (t) => {
  const b = await start()
  const ids = await blockIds(b, 'Storm')
  const [staying, going, across] = [
    await commentOn(b, 'Storm', 'wind'),
    await commentOn(b, 'Storm', 'great lamp'),
    await commentOn(b, 'Storm', 'rose. Mara'),
  ]
  const reply = await commentOn(b, 'Storm', undefined, { replyTo: going })
  await b.send({
    type: 'record.create',
    of: 'setup',
    record: 'setup001',
    fields: { name: 'Oil', plantedIn: b.ids.Storm, plantedBlock: ids[1] },
  })
  await (await b.run('suggest')).call('edit_text', { note: 'Storm', find: 'slept', replace: 'spoke' })
  const json = async (title) => asEditorReads(await docOf(b, title)).toJSON().content
  const original = await json('Storm')

  const commands = splitNote(await story(b), b.ids.Storm, { from: ids[1], title: 'Night' })
  const card = await b.send(...commands)
  const night = commands[0].note
  const state = async () => [
    await held(b, staying),
    await held(b, going),
    await held(b, reply),
    await held(b, across),
    (await story(b)).find('setup', 'setup001').plantedIn,
  ]
  const apart = [['Storm', 'wind'], ['Night', 'great lamp'], ['Night', undefined], ['Storm', 'rose.'], night]
  t.deepEqual(await b.titles(), ['Storm', 'Night', 'Calm', 'Mara Quill', 'Scraps'])
  t.deepEqual([...(await json('Storm')), ...(await json(night))], original)
  t.deepEqual(await state(), apart)

  await byHand(b, night, (person) => person.type('Mara| lit', ' Quill').split('that |night'))
  t.deepEqual(await reverse(b, 'undo', card), { reversed: 2, left: [] })
  t.match(
    await b.text('Storm', 'proposed'),
    /^The wind rose.\n\nMara Quill lit the \*great lamp\*.*Nobody spoke that\s+night\./s,
  )
  t.deepEqual((await blockIds(b, 'Storm')).slice(0, 2), ids.slice(0, 2))
  t.deepEqual(await state(), [
    ['Storm', 'wind'],
    ['Storm', 'great lamp'],
    ['Storm', undefined],
    ['Storm', 'rose.\nMara'],
    b.ids.Storm,
  ])
  t.equal(pendingIds(await docOf(b, 'Storm')).length, 1)
  t.deepEqual(await reverse(b, 'redo', card), { reversed: 2, left: [] })
  t.deepEqual(await state(), apart)
  await b.send({ type: 'text.resolve', note: night, decision: 'reject' })
  t.match(await b.text(night, 'proposed'), /Nobody slept/)
})

test('a join takes every comment and the distrust, and its undo is exact', async (t) => {
  const b = await start()
  await b.send({ type: 'note.update', note: b.ids.Calm, fields: { kind: 'research' } })
  const general = await commentOn(b, 'Calm')
  const before = await b.snapshot()
  const card = await b.send(...joinNotes(b.ids.Storm, b.ids.Calm))
  const after = await b.snapshot()
  t.deepEqual([after[b.ids.Storm].trusted, after[general].note], [false, b.ids.Storm])
  await reverse(b, 'undo', card)
  t.deepEqual(await b.snapshot(), before)
  await reverse(b, 'redo', card)
  t.deepEqual(await b.snapshot(), after)
  await b.send({ type: 'text.write', note: b.ids.Storm, where: 'end', text: 'More.' })
  await reverse(b, 'undo', card)
  t.equal(
    (await story(b)).note(b.ids.Storm).trusted,
    false,
    'only the very text that was trusted is trusted again',
  )
})

test('text from a later release stays held back, and a lock on either note stops an undo', async (t) => {
  const b = await start()
  const release = (record, order) => ({
    type: 'record.create',
    of: 'release',
    record,
    fields: { title: record, order },
  })
  await b.send(release('release1', 1), release('release2', 2), {
    type: 'note.release',
    releases: { [b.ids.Storm]: 'release1', [b.ids.Calm]: 'release2' },
  })
  const reveals = async (title) =>
    (await (await b.read()).blocks(b.ids[title], 'settled')).map(({ attrs }) => attrs.reveal)
  t.equal(splitNote(await story(b), b.ids.Calm, { title: 'Later' })[0].fields.release, 'release2')
  const card = await b.send({ type: 'text.move', note: b.ids.Calm, to: b.ids.Storm, where: 'start' })
  t.deepEqual(await reveals('Storm'), ['release2', undefined, undefined, undefined])
  await b.send({ type: 'note.lock', note: b.ids.Calm, locked: true })
  t.match((await reverse(b, 'undo', card)).left[0], /“Calm” is locked/)
  await b.send({ type: 'note.lock', note: b.ids.Calm, locked: false })
  await reverse(b, 'undo', card)
  t.deepEqual(await reveals('Calm'), [undefined])
})

test('move_text finds paragraphs by their words, and says how to correct a call', async (t) => {
  const b = await start()
  const run = await b.run('auto')
  const said = async (given) => (await run.call('move_text', { note: 'Storm', ...given })).text
  t.match(await said({ first: 'Nobody' }), /Give one of to/)
  t.match(await said({ first: 'Nobody', to: 'Night' }), /give new_note/)
  t.match(await said({ first: 'Nobody', last: 'wind', to: 'Scraps' }), /Swap them/)
  t.match(
    await said({ first: 'great lamp', last: 'great lamp', to: 'Scraps' }),
    /^Done: Move 1 paragraph \(5 words\)/,
  )
  await said({ first: 'Nobody', to: 'Storm', where: 'start' })
  t.equal(await b.text('Storm'), 'Nobody slept that night.\n\nThe wind rose.')
  await said({ first: 'The wind', new_note: 'Wind' })
  t.deepEqual((await b.titles()).slice(0, 2), ['Storm', 'Wind'])
  await run.finish()
  t.deepEqual((await run.api('POST /api/runs/:run/undo')).left, [])
  t.deepEqual([await b.text('Storm'), await b.text('Scraps')], [await (await start()).text('Storm'), ''])

  await (
    await b.run('suggest')
  ).call('edit_text', { note: 'Storm', find: 'rose.\n\nMara', replace: 'rose, and Mara' })
  const from = asEditorReads(await docOf(b, 'Storm')).child(1).attrs.id
  t.match(
    (await failure(b.send({ type: 'text.move', note: b.ids.Storm, from, to: b.ids.Calm, where: 'end' })))
      .message,
    /pending suggestion/,
  )
})

test('linking everywhere is one operation that skips locked notes and changes no word', async (t) => {
  const b = await start()
  await b.send({ type: 'note.lock', note: b.ids.Calm, locked: true })
  const { lines } = await b.send({ type: 'text.link', target: b.ids['Mara Quill'] })
  t.deepEqual(
    [lines[0].summary, lines[0].impact],
    ['Link 1 mention of “Mara Quill” in “Storm”', ['1 locked note skipped']],
  )
  t.match(await (await b.read()).markdown(b.ids.Storm), /\[\[Mara Quill\|Mara\]\] lit/)
})

test('undoing an edit whose paragraph has moved since says what it left', async (t) => {
  const b = await start()
  const edit = await b.send({ type: 'text.write', note: b.ids.Storm, where: 'end', text: 'Dawn broke.' })
  const from = (await blockIds(b, 'Storm')).at(-1)
  await b.send({ type: 'text.move', note: b.ids.Storm, from, to: b.ids.Calm, where: 'start' })
  t.match((await reverse(b, 'undo', edit)).left.join(), /“Dawn broke.” was not taken out/)
})
