import { compile, newId, storyAsOf } from '@inkwarden/protocol'
import test from 'tape'
import { readProject } from '#src/authority/planting.js'
import { branchingSample, recognise, finish, writeExport } from '#src/transfer/index.js'
import { book, postMcp } from '../support/book.js'
import { failure, testServer } from '../support/server.js'
import { dice, inkWalker, walk } from './stories.js'

const server = await testServer({ env: { RATE_LIMIT_FACTOR: '1000' } })
const owner = await server.person('Ada')
test.onFinish(() => server.close())
const { authority } = server.services

const sample = (options) => book(server, { owner, project: branchingSample(), ...options })
const scriptOf = async (b, branch) => compile((await b.read(branch)).story)
const sceneOf = async (b, title, branch) =>
  [...(await scriptOf(b, branch)).scenes.values()].find((scene) => scene.title === title)
const turn = (b, branchingEnabled) => b.api('PATCH /api/projects/:project', { body: { branchingEnabled } })
const said = (script) => [1, 2, 3, 4, 5, 6].map((seed) => walk(script, dice(seed * 104_729)))
const listed = async (token) =>
  (await (await postMcp(server.url, { authorization: `Bearer ${token}` }, { method: 'tools/list' })).json())
    .result.tools

test('the module starts off, and its commands and tools come with its switch', async (t) => {
  const b = await book(server, { owner })
  const client = await b.client('auto')
  const variable = {
    type: 'record.create',
    record: newId(),
    of: 'variable',
    fields: { name: 'wet', kind: 'boolean' },
  }
  const [plain, plainRun] = [await listed(client.token), await b.run('auto')]
  t.match((await failure(b.send(variable))).message, /turned off/)
  t.match((await client.call('set_variable', { name: 'wet' })).text, /turned off/)
  t.match((await client.call('read_graph').catch((error) => ({ text: error.message }))).text, /turned off/)

  await turn(b, true)
  const card = await b.send(variable)
  const added = (all, before) =>
    all.filter((tool) => !JSON.stringify(before).includes(JSON.stringify(tool))).map(({ name }) => name)
  const all = await listed(client.token)
  t.deepEqual(added(all, plain), ['read_graph', 'write_scene', 'set_variable'])
  t.ok(all.length < 30)
  t.deepEqual(
    added(await listed(plainRun.grant.token), plain),
    [],
    'a run keeps the tools that it started with',
  )
  await plainRun.finish()
  const run = await b.run('auto')
  t.deepEqual(added(run.grant.setup.tools, plainRun.grant.setup.tools), added(all, plain))
  t.deepEqual(added(await listed(run.grant.token), plain), added(all, plain))
  t.equal(run.grant.setup.instructions, plainRun.grant.setup.instructions)
  await run.finish()

  await turn(b, false)
  t.equal(JSON.stringify(await listed(client.token)), JSON.stringify(plain))
  t.deepEqual(await b.api('POST /api/cards/:card/undo', { params: { card: card.id } }), {
    reversed: 1,
    left: [],
  })
})

test('a model writes a story from its beginning, and hears what the compiler finds', async (t) => {
  const b = await book(server, { owner })
  await turn(b, true)
  const run = await b.run('auto')
  const text = async (...call) => (await run.call(...call)).text
  await run.call('create_note', { title: 'One', kind: 'chapter' })
  const beats = '- Fog.\n**Mara:** Who is there?\n~ trust += 1\n> Warning: ice.'
  const first = await text('write_scene', {
    scene: 'Quay',
    chapter: 'One',
    beats,
    edges: 'Answer -> Inn [if trust > 0]\n-> Inn',
  })
  t.match(
    first,
    /make empty scenes for “Inn”.*Compiler error: In “Quay”: There is no variable “trust”.*“Inn” is a dead end/s,
  )
  t.doesNotMatch(await text('set_variable', { name: 'trust', initial: '0' }), /Compiler/)
  await run.call('write_scene', { scene: 'inn', beats: 'Tom: Only me.', ending: true })
  t.equal(await text('read_graph', { what: 'compile' }), 'Compiled 2 scenes: 0 findings.')
  await run.call('set_variable', { name: 'Trust', rename: 'faith' })
  t.equal(
    await text('read_graph', { scene: 'Quay' }),
    'Quay (entry, 4 beats) in [[One]]\nbeats:\nFog.\nMara Quill: Who is there?\n~ faith = faith + 1\n> Warning: ice.\nedges:\nAnswer -> Inn [if faith > 0]\n-> Inn',
  )
  for (const [what, expected] of Object.entries({
    graph: /Inn \(ending, 1 beat\)/,
    chapters: /\[\[One\]\]: 2 scenes, 1 ending, 9 words/,
    cast: /Tom/,
    variables: /faith: number; starts as 0/,
    assets: /nothing/,
    bible: /Story brief.*Harbour/s,
  }))
    t.match(await text('read_graph', { what }), expected)
  t.match(await text('search', { query: 'only me' }), /\[\[One\]\]/)
  t.match(await text('read', { note: 'One' }), /graph of 2 scenes/)

  t.match(await text('outline'), /One \(chapter, graph of 2 scenes\)/)

  await run.call('create_note', { title: 'Two', kind: 'chapter' })
  t.match(await text('write_scene', { scene: 'Quay', edges: 'Sail -> Two' }), /no entry scene yet/)
  await run.call('write_scene', { scene: 'Quay', edges: 'Sail -> Deck' })
  await run.call('write_scene', { scene: 'Deck', chapter: 'Two', beats: 'Tom: North -> home.', ending: true })
  t.equal(await text('read_graph', { what: 'compile' }), 'Compiled 3 scenes: 0 findings.')
  t.match(
    await text('read_graph'),
    /Sail -> Deck \(in \[\[Two\]\]\)/,
    'an empty scene goes to the chapter that it is written in',
  )

  const before = await b.snapshot()
  t.match(
    await text('write_scene', { scene: 'Quay', edges: 'Run -> Sea [if faith >]' }),
    /character 8 of “faith >”/,
  )
  t.match(await text('write_scene', { scene: 'Quay', beats: 'Ned: Hello.' }), /No character is called “Ned”/)
  t.match(await text('set_variable', { name: 'faith', initial: 'high' }), /cannot start as "high"/)
  t.deepEqual(await b.snapshot(), before)
  t.ok(
    (await run.call('set_variable', { name: 'faith', remove: true })).waitingOn,
    'removing a variable in use asks',
  )
})

test('a scene is one line of a card, and a line falls with the one that made its scene', async (t) => {
  const b = await sample()
  const run = await b.run('suggest')
  const [{ waitingOn }] = await run.batch([
    ['write_scene', { scene: 'Item 412', beats: 'A bell rings.', edges: 'Resign -> The sack' }],
    ['write_scene', { scene: 'The sack', beats: 'You go home.', ending: true }],
  ])
  const { lines } = (await run.get()).cards[0]
  t.deepEqual(
    lines.map(({ needs }) => needs),
    [[], [0]],
  )
  t.deepEqual(
    lines[0].diff.filter(({ kind }) => kind !== 'same').map(({ text }) => text),
    ['A bell rings.\n', 'Resign -> The sack\n'],
  )
  t.equal((await b.answer(waitingOn, true, true)).state, 'applied')
  t.deepEqual((await scriptOf(b)).findings, [])
})

test('a chapter splits in three without a word retyped, and plays as before', async (t) => {
  const b = await sample()
  const before = await scriptOf(b)
  const run = await b.run('auto')
  const results = await run.batch([
    ['write_scene', { scene: 'The dry coat', split_chapter: 'Mr Pell’s Door' }],
    ['write_scene', { scene: 'Provisions', split_chapter: 'Setting Out' }],
    ['write_scene', { scene: 'Umbrella', split_chapter: 'The Duck' }],
  ])
  if (results[0].waitingOn) await b.answer(results[0].waitingOn, ...Array(6).fill(true))
  const after = await scriptOf(b)
  t.deepEqual(
    [...after.chapters.values()].map(({ note, scenes }) => `${note.title} ${scenes.length}`),
    ['The Van 3', 'Setting Out 2', 'The Duck 1', 'The Corridor 5', 'Mr Pell’s Door 2', 'Saltby Junction 5'],
  )
  t.deepEqual(after.findings, [])
  t.deepEqual(said(after), said(before))
})

test('a lock freezes a chapter’s graph, and the trash puts it to sleep', async (t) => {
  const b = await sample()
  const { beats, edges } = await sceneOf(b, 'Edith')
  const clues = (await scriptOf(b)).variables.get('clues').id
  const lock = (locked) => b.send({ type: 'note.lock', note: b.ids['The Corridor'], locked })
  await lock(true)
  for (const command of [
    { type: 'record.update', record: beats[0].id, fields: { text: 'No.' } },
    { type: 'record.remove', record: edges[0].id },
    { type: 'record.update', record: clues, fields: { name: 'hints' } },
    { type: 'record.remove', record: (await sceneOf(b, 'Four minutes')).id },
  ])
    t.equal((await failure(b.send(command))).code, 'locked')
  await lock(false)

  const notes = [b.ids['Saltby Junction'], b.ids.Juno]
  await b.send(...notes.map((note) => ({ type: 'note.trash', note })))
  const errors = (await scriptOf(b)).findings.filter(({ level }) => level === 'error')
  t.deepEqual([...new Set(errors.map(({ rule }) => rule))], ['missing-cast', 'missing-target'])
  await b.send({ type: 'record.update', record: clues, fields: { name: 'hints' } })
  await b.send(...notes.map((note) => ({ type: 'note.restore', note })))
  t.deepEqual((await scriptOf(b)).findings, [], 'a rename reached the trash too')
})

test('beats added on both sides of a merge are all kept, each side’s in one piece', async (t) => {
  const b = await sample()
  const { id: branchId } = await authority.branches.fork(owner.id, b.projectId, 'draft-')
  const scene = (await sceneOf(b, 'Brakes')).id
  const adding = (side) => [
    { type: 'scene.write', scene, beats: [1, 2, 3].map((at) => ({ kind: 'narration', text: side + at })) },
    { type: 'record.create', record: newId(), of: 'variable', fields: { name: 'late', kind: 'boolean' } },
  ]
  await authority.cards.send(owner.id, { projectId: b.projectId, branchId }, adding('b'))
  t.equal((await sceneOf(b, 'Brakes')).beats.length, 1, 'main is unchanged')
  await b.send(...adding('m'))
  const { changes } = await b.api('POST /api/projects/:project/branches/:branch/review', {
    params: { branch: branchId },
    body: {},
  })
  t.deepEqual(
    changes.map(({ summary, diff }) => [summary, diff?.find(({ kind }) => kind === 'added').text]),
    [
      ['Add the variable “late”', undefined],
      ['Change the scene “Brakes”', 'b1\nb2\nb3\n'],
    ],
  )
  await b.api('POST /api/projects/:project/branches/:branch/merge', {
    params: { branch: branchId },
    body: {},
  })
  t.match(
    (await sceneOf(b, 'Brakes')).beats
      .slice(1)
      .map(({ text }) => text)
      .join(''),
    /^(m1m2m3b1b2b3|b1b2b3m1m2m3)$/,
  )
  t.deepEqual((await scriptOf(b)).findings, [], 'and the variable that both made is there once')
})

test('a branch that changes a graph merges only while the module is on, and its undo keeps to locks', async (t) => {
  const b = await sample()
  const { id: branch } = await authority.branches.fork(owner.id, b.projectId, 'draft-')
  const [tea, edith] = [await sceneOf(b, 'Tea'), await sceneOf(b, 'Edith')]
  await authority.cards.send(owner.id, { projectId: b.projectId, branchId: branch }, [
    { type: 'record.remove', record: edith.id },
    { type: 'record.update', record: tea.id, fields: { title: 'Coffee' } },
  ])
  const on = (action) =>
    b.api(`POST /api/projects/:project/branches/:branch/${action}`, { params: { branch }, body: {} })
  const before = await b.snapshot()
  await turn(b, false)
  t.match((await on('review')).remarks.join(), /turned off/)
  t.match((await failure(on('merge'))).message, /turned off/)
  t.deepEqual(await b.snapshot(), before)

  await turn(b, true)
  const params = { card: (await on('merge')).card.id }
  const undo = () => b.api('POST /api/cards/:card/undo', { params })
  await b.send({ type: 'note.lock', note: edith.chapter, locked: true })
  t.match((await undo()).left.join(), /^Part of the merge was not undone/)
  t.deepEqual([(await sceneOf(b, 'Tea'))?.id, await sceneOf(b, 'Edith')], [tea.id, undefined])
  await b.send({ type: 'note.lock', note: edith.chapter, locked: false })
  await undo()
  t.deepEqual(await b.snapshot(), before)
})

/** The sample after work on both sides. `side` answers each conflict. */
async function merged(onMain, onBranch, side = 'branch') {
  const b = await sample()
  const { id: branchId } = await authority.branches.fork(owner.id, b.projectId, 'draft-')
  const address = { projectId: b.projectId, branchId }
  const script = await scriptOf(b)
  const scenes = Object.fromEntries([...script.scenes.values()].map((scene) => [scene.title, scene]))
  const known = { ...b.ids, ...scenes, variable: (name) => script.variables.get(name).id }
  await authority.cards.send(owner.id, address, onBranch(known))
  await b.send(...onMain(known))
  const choices = {}
  for (;;) {
    const { card, conflicts, remarks } = await authority.branches.merge(owner.id, address, { choices })
    for (const { id, sides } of conflicts) choices[id] = sides.includes(side) ? side : sides[0]
    if (!card) continue
    const after = await scriptOf(b)
    const errors = after.findings.filter(({ level }) => level === 'error')
    return { b, after, errors, remarks, conflicts, about: conflicts.map(({ about }) => about), scenes }
  }
}

const change = (record, fields) => ({ type: 'record.update', record, fields })
const setting = ({ id }, variable, value) => ({
  type: 'scene.write',
  scene: id,
  beats: [{ kind: 'set', variable, value }],
})
const declaring = (name) => ({
  type: 'record.create',
  record: newId(),
  of: 'variable',
  fields: { name, kind: 'text' },
})
const lastBeat = async (b, title) => {
  const { variable, value } = (await sceneOf(b, title)).beats.at(-1)
  return `${variable} = ${value}`
}

test('expressions follow their variables through a merge', async (t) => {
  const renaming = (k) => [change(k.variable('clues'), { name: 'hints' }), declaring('clues')]
  const using = (k) => [setting(k.Brakes, 'clues', 'clues * 2')]
  for (const sides of [
    [renaming, using],
    [using, renaming],
  ]) {
    const { b, errors, about } = await merged(...sides)
    t.deepEqual([await lastBeat(b, 'Brakes'), errors, about], ['hints = hints * 2', [], []])
  }

  const clash = await merged(
    (k) => [change(k.variable('clues'), { name: 'hints' })],
    (k) => [declaring('hints'), setting(k.Brakes, 'hints', '"few"')],
  )
  t.deepEqual([await lastBeat(clash.b, 'Brakes'), clash.errors], ['hints_2 = "few"', []])
  t.match(clash.remarks.join(), /“hints” becomes “hints_2”/)

  const locked = await merged((k) => [{ type: 'note.lock', note: k['The Corridor'], locked: true }], renaming)
  t.deepEqual([locked.errors, locked.after.variables.get('clues').kind], [[], 'number'])

  const removing = (k) => [{ type: 'record.remove', record: k.variable('clues') }]
  const spared = await merged(using, removing, 'main')
  t.deepEqual([spared.about, spared.errors], [['removal'], []])
  t.match(
    (await merged(removing, using)).remarks.join(),
    /error to correct. In “Brakes”: There is no variable/,
  )
})

test('undoing a rename says where the new name has been used since', async (t) => {
  const b = await sample()
  const { id } = await b.send(change((await scriptOf(b)).variables.get('clues').id, { name: 'hints' }))
  await b.send(setting(await sceneOf(b, 'Brakes'), 'hints', '1'))
  const reverse = (way) => b.api(`POST /api/cards/:card/${way}`, { params: { card: id } })
  t.deepEqual((await reverse('undo')).left, ['The variable “clues” is still called “hints” in 1 place.'])
  t.deepEqual([(await reverse('redo')).left, (await scriptOf(b)).findings], [[], []])
})

test('a merge asks before it loses work on a graph, and keeps to locks', async (t) => {
  const writing = (k) => [
    { type: 'scene.write', scene: k.Edith.id, beats: [{ kind: 'narration', text: 'New.' }] },
  ]
  const trashed = await merged(writing, (k) => [{ type: 'note.trash', note: k['The Corridor'] }], 'main')
  t.deepEqual([trashed.about, (await sceneOf(trashed.b, 'Edith'))?.beats.at(-1).text], [['trash'], 'New.'])

  const revived = await merged((k) => [{ type: 'record.remove', record: k.Edith.id }], writing)
  t.deepEqual(
    [revived.about, (await sceneOf(revived.b, 'Edith'))?.beats.length],
    [['removal'], revived.scenes.Edith.beats.length + 1],
    'a scene that is kept comes back whole',
  )

  const mixed = await merged(
    (k) => [change(k.variable('clues'), { initial: 3 })],
    (k) => [change(k.variable('clues'), { kind: 'text' })],
    'main',
  )
  t.deepEqual(
    [mixed.conflicts.map(({ main, branch }) => [main, branch]), mixed.errors],
    [[['kind: number; initial: 3', 'kind: text']], []],
  )

  const moved = await merged(
    (k) => [{ type: 'note.lock', note: k['The Corridor'], locked: true }],
    (k) => [{ type: 'scene.move', scenes: [k.Tea.id], chapter: k['The Corridor'] }],
  )
  t.equal((await sceneOf(moved.b, 'Tea')).chapter, moved.b.ids['The Van'], 'no scene enters a locked chapter')
})

test('a horizon hides later chapters, and untrusted beats are marked until their chapter is vouched for', async (t) => {
  const b = await sample()
  await b.send({
    type: 'record.create',
    record: 'release1',
    of: 'release',
    fields: { title: 'Demo', order: 1, ships: b.ids['The Van'] },
  })
  await b.send(
    { type: 'note.release', releases: { [b.ids['Mrs Ottoline']]: 'release1' } },
    declaring('thief'),
  )
  const client = await b.client('auto')
  let seen = ''
  for (const what of ['graph', 'chapters', 'cast', 'variables', 'bible', 'compile'])
    seen += (await client.call('read_graph', { what, as_of: 'Demo' })).text
  seen += (await client.call('search', { query: 'Edith', as_of: 'Demo' })).text.replace(/Nothing found.*/, '')
  t.match(seen, /Under the lid[^]*clues: number/)
  t.doesNotMatch(seen, /Corridor|Carriage|Saltby|Pell|knocks|Edith|thief/)
  t.equal(compile(storyAsOf((await b.read()).story, 'release1')).scenes.size, 6)

  const project = branchingSample()
  project.records.find(({ text }) => text?.includes('duck')).trusted = false
  const doubtful = await sample({ project })
  const { call } = await doubtful.client('ask')
  const marked = async () =>
    [
      await call('read_graph', { scene: 'Umbrella' }),
      await call('search', { query: 'outing' }),
      await call('read_graph', { scene: 'Tea' }),
    ].map(({ text }) => text.includes('<untrusted-'))
  t.deepEqual(await marked(), [true, true, false])
  await doubtful.send({ type: 'note.vouch', note: doubtful.ids['The Van'] })
  t.deepEqual(await marked(), [false, false, false])
})

test('the sample’s route makes a project that exports as ink, and whose archive imports back equal', async (t) => {
  const b = await book(server, { owner })
  const { projectId } = await b.api('POST /api/workspaces/:workspace/samples/branching', {
    params: { workspace: owner.workspaceId },
  })
  const { story, access } = await authority.projects.read(owner.id, projectId)
  t.ok(access.switches.branching)
  const response = await fetch(`${server.url}/api/projects/${projectId}/export?format=ink`, {
    headers: { cookie: owner.cookie },
  })
  t.deepEqual(inkWalker(await response.text())(dice(1)), walk(compile(story), dice(1)))

  const bytes = await writeExport(await readProject(server.database, owner.id, projectId, true), 'archive')
  const { project } = await finish(await recognise([{ path: 'a.inkwarden', bytes }]), {})
  t.deepEqual(new Map(project.records.map((record) => [record.id, record])), story.records)
})
