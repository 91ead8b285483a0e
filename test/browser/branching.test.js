import { compile, Story } from '@inkwarden/protocol'
import test from 'tape'
import { director } from '../../packages/agent-server/test/support/jobs.js'
import { becomes, button, field, row, seed, tab } from '../support/room.js'
import { checkScreen } from '../support/screen.js'
import { ada as page, call, enter, room, stage, turnTo } from './chat/rooms.js'

const { keyboard } = page
const dialog = page.getByRole('dialog')
const shown = page.locator('[role=tabpanel][id^=page-]:visible')
const group = (name) => shown.getByRole('group', { name, exact: true })
const region = (name) => shown.getByRole('region', { name, exact: true })
const lines = () => shown.getByRole('log').locator('p').allInnerTexts()
const choices = () => group('Ways on').getByRole('button').allInnerTexts()
const holding = (name) => shown.locator(`[aria-label="${name}"]:focus`).waitFor()
const scriptOn = async ({ owner, params }) => {
  const { records } = await owner.api('GET /api/projects/:project', { params })
  return compile(new Story(new Map(records.map((record) => [record.id, record]))))
}

async function pick(input, typed, option = typed) {
  await input.fill(typed)
  await page.getByRole('option', { name: option }).click()
}

/** A second of silence, as a WAV file. */
function silence() {
  const wav = Buffer.alloc(8_044, 128)
  wav.write('RIFF....WAVEfmt ')
  for (const [at, value] of Object.entries({
    4: 8_036,
    16: 16,
    20: 0x10001,
    24: 8_000,
    28: 8_000,
    32: 0x80001,
    40: 8_000,
  }))
    wav.writeUInt32LE(value, Number(at))
  wav.write('data', 36)
  return wav
}

test('a writer builds a branching chapter, mends its findings and plays it', async (t) => {
  await page.setViewportSize({ width: 1500, height: 900 })
  const { project, address } = await room(t, undefined, [
    seed('chapter', 'The Gate'),
    seed('character', 'Mara'),
  ])
  const scene = async (title) =>
    [...(await scriptOn(project)).scenes.values()].find((each) => each.title === title)
  const beats = async () =>
    (await scene('Outside'))?.beats.map(({ kind, text, value }) => `${kind} ${text ?? value ?? ''}`.trim())

  await button(page, 'Story views').click()
  t.deepEqual(
    [await page.getByRole('menuitem', { name: 'Play' }).count(), await button(page, 'Graph').count()],
    [0, 0],
  )
  await keyboard.press('Escape')
  await button(page, 'Settings').click()
  await dialog.getByRole('switch', { name: 'Branching stories' }).click()
  await dialog.getByRole('switch', { checked: true }).waitFor()
  await keyboard.press('Escape')
  await button(page, 'Graph').click()

  t.comment('Beats, by keyboard alone')
  await button(shown, 'Add scene').click()
  await holding('Scene title')
  await keyboard.type('Outside\nA gate. It is <b>shut</b>.\nMara: Try the mat.\n~')
  await holding('Variable')
  await pick(field(shown, 'Variable'), 'has_key', 'Create the variable')
  await button(dialog, 'Add').click()
  await holding('Value')
  await keyboard.type('true\nRain falls.')
  await keyboard.press('Alt+ArrowUp')
  await keyboard.press('Alt+ArrowUp')
  await keyboard.press('Home')
  await keyboard.press('Backspace')
  const written = ['narration A gate. It is <b>shut</b>. Rain falls.', 'line Try the mat.', 'set true']
  await becomes(t, beats, written, 'a beat is moved up and joined to the one before')
  await keyboard.press('Enter')
  written.splice(0, 1, 'narration A gate. It is <b>shut</b>.', 'narration Rain falls.')
  await becomes(t, beats, written, 'and split off again')
  await field(shown, 'Text').last().press('End')
  await field(shown, 'Text')
    .last()
    .evaluate((text) => {
      const clipboardData = new DataTransfer()
      clipboardData.setData('text/plain', ' Quickly.\r\n\r\nMara: Now.\r\n')
      text.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }))
    })
  await becomes(
    t,
    beats,
    written.toSpliced(2, 1, 'line Try the mat. Quickly.', 'line Now.'),
    'pasted lines are beats',
  )
  await keyboard.press('ControlOrMeta+a')
  await keyboard.press('Delete')
  await group('Beat 3').getByLabel('Text').fill('Try the mat.')
  await becomes(t, beats, written, 'an emptied beat goes when it is left')
  await button(shown, 'Play a sound').click()
  await group('Beat 5')
    .locator('[type=file]')
    .setInputFiles({ name: 'Bell.wav', mimeType: 'audio/wav', buffer: silence() })
  await becomes(t, beats, [...written, 'sound'])

  t.comment('A condition that cannot be read waits in its field, while the rest is saved')
  await button(shown, 'Add a choice').click()
  await holding('Label')
  await keyboard.type('Unlock it')
  await pick(field(shown, 'Leads to'), 'Inside', 'Create the scene')
  await group('Inside').waitFor()
  await field(shown, 'Condition').fill('has_kee and')
  await shown.getByText('Not saved yet. Expected a variable or a value').waitFor()
  await button(shown, 'Open Inside').click()
  await holding('Scene title')
  await keyboard.type('\nThe garden is warm.')
  await shown.getByRole('button', { name: 'Not saved in “Outside”' }).click()
  t.equal(await field(shown, 'Condition').inputValue(), 'has_kee and')
  const edges = async () =>
    (await scene('Outside')).edges.map(({ label, condition }) => [label, condition ?? null])
  await becomes(t, edges, [['Unlock it', null]])
  await field(shown, 'Condition').fill('has_kee')
  await group('Outside').getByRole('img', { name: 'Error' }).waitFor()
  await checkScreen(t, page, 'branching-scene')

  t.comment('Findings lead to their places')
  await shown.getByRole('button', { name: 'Error 2 findings' }).click()
  await region('Findings')
    .getByRole('button', { name: /no variable “has_kee”/ })
    .click()
  await holding('Condition')
  await field(shown, 'Condition').fill('has_key')
  await shown.getByRole('button', { name: 'Warning 2 findings' }).click()
  await region('Findings')
    .getByRole('button', { name: /“Inside” is a dead end/ })
    .click()
  await shown.getByRole('checkbox', { name: 'Ending' }).check()
  await keyboard.press('Escape')
  await region('Findings').getByText('dead end').waitFor({ state: 'detached' })
  await region('Findings').getByText('“Outside” has no way on if has_key is false').waitFor()

  t.comment('The board, by mouse and by keyboard')
  await shown.locator('.svelte-flow__pane').dblclick({ position: { x: 110, y: 40 } })
  await holding('Scene title')
  await keyboard.type('Home\nYou go home.')
  await shown.getByRole('checkbox', { name: 'Ending' }).check()
  await group('Outside').hover()
  await group('Outside').locator('.source').dragTo(group('Home'))
  await holding('Label')
  await keyboard.type('Give up')
  await keyboard.press('Escape')
  await shown.getByRole('button', { name: 'From Outside to Home: Give up' }).waitFor()
  await region('Findings').getByText('None in this chapter').waitFor()
  await group('Home').press('Delete')
  await region('Findings').getByText('“Give up” leads nowhere').waitFor()
  await button(page, 'Undo').click()
  await group('Home').press('Space')
  await keyboard.press('ArrowDown')
  await becomes(
    t,
    async () => (await scene('Inside')).x !== undefined,
    true,
    'moving one scene pins the others',
  )
  await checkScreen(t, page, 'branching-graph')

  t.comment('Play, step back, and try another path')
  await button(shown, 'Play').click()
  await button(shown, 'Continue').and(page.locator(':focus')).waitFor()
  for (let line = 0; line < 3; line++) await keyboard.press('Enter')
  await becomes(t, choices, ['1\nUnlock it', '2\nGive up'])
  t.deepEqual(await lines(), ['A gate. It is <b>shut</b>.', 'Rain falls.', 'Mara\nTry the mat.'])
  await becomes(t, () => shown.locator('audio').evaluate(({ played }) => played.length), 1, 'the bell rings')
  t.equal(await field(shown, 'has_key').inputValue(), 'true')
  await checkScreen(t, page, 'branching-play')
  await keyboard.press('1')
  await button(shown, 'Continue').click()
  await shown.getByText('The end').waitFor()
  await keyboard.press('ArrowLeft')
  await button(shown, 'Step back').click()
  await field(shown, 'has_key').selectOption('false')
  await becomes(t, choices, ['1\nGive up'])
  await shown.getByRole('button', { name: 'Give up' }).click()

  t.comment('The story changes under the player')
  const [home, outside] = [await scene('Home'), await scene('Outside')]
  await project.send({
    type: 'record.update',
    record: home.beats[0].id,
    fields: { text: 'You trudge home.' },
  })
  await shown.getByText('You trudge home.').waitFor()
  await project.send({ type: 'record.remove', record: outside.edges[1].id })
  await shown.getByText('a choice that you made is no longer there').waitFor()
  await button(shown, 'Open the scene').click()

  t.comment('Variables, search and export')
  await button(shown, 'Variables, cast, assets').click()
  await region('Variables')
    .getByRole('button', { name: /^has_key 2 uses/ })
    .click()
  await field(dialog, 'Name').fill('key')
  await button(dialog, 'Save').click()
  await becomes(t, edges, [['Unlock it', 'key']])
  await checkScreen(t, page, 'branching-library')
  await keyboard.press('ControlOrMeta+Shift+o')
  await keyboard.type('garden')
  await dialog.getByText('is warm').click()
  await holding('Text')
  t.equal(await field(shown, 'Scene title').inputValue(), 'Inside', 'a search opens the beat')
  await button(page, 'Settings').click()
  await button(dialog, 'Export…').click()
  await dialog.getByRole('radio', { name: /^ink/ }).check()
  const [download] = await Promise.all([page.waitForEvent('download'), button(dialog, 'Export').click()])
  t.match(download.suggestedFilename(), /\.ink$/)

  t.comment('A viewer reads and plays, and changes nothing')
  await enter(page, await project.guest('viewer'), address)
  await group('Outside').click()
  await field(shown, 'Condition').waitFor()
  t.equal(
    await region('Scene').locator(':is(input, textarea):read-write, input:enabled[type=checkbox]').count(),
    0,
  )
  t.equal(await shown.getByRole('button', { name: /^Add / }).count(), 0)
  await button(shown, 'Play from here').click()
  await becomes(t, lines, ['A gate. It is <b>shut</b>.'])
})

test('the desk splits a chapter in three and adds a subplot, which plays on its branch before Merge', async (t) => {
  const write = (scene, more) => call('write_scene', { scene, ...more })
  const phases = ['Split', 'Subplot'].map((title) => ({ title, instruction: title }))
  const { project, chat, address } = await room(
    t,
    director({
      sort: () => ({ text: '{"kind":"task"}' }),
      plan: () => ({ text: JSON.stringify({ phases }) }),
      Split: [
        [write('Deck', { split_chapter: 'The Water' })],
        [write('Shore', { split_chapter: 'The Far Side' })],
      ],
      Subplot: [
        [
          call('set_variable', { name: 'fed_gull', kind: 'boolean' }),
          write('Gull', {
            chapter: 'The Ferry',
            beats: 'It takes the crust.\n~ fed_gull = true',
            edges: '-> Deck',
          }),
          write('Quay', { edges: 'Feed the gull -> Gull' }),
          write('Gift', { chapter: 'The Far Side', beats: 'The gull drops a ring.', ending: true }),
          write('Deck', { edges: '-> Gift [if fed_gull]' }),
        ],
        [call('read_graph', { what: 'compile' })],
      ],
    }),
    [seed('chapter', 'The Ferry')],
  )
  const { params, owner, ids } = project
  await owner.api('PATCH /api/projects/:project', { params, body: { branchingEnabled: true } })
  const say = (text) => [{ kind: 'narration', text }]
  const stubs = ['Deck', 'Shore'].map((title) => ({ scene: title.toLowerCase().padEnd(8, '2'), title }))
  const [deck, shore] = stubs.map(({ scene }) => scene)
  await project.send(
    {
      ...{
        type: 'scene.write',
        scene: 'quay2222',
        chapter: ids['The Ferry'],
        fields: { title: 'Quay' },
        stubs,
      },
      ...{ beats: say('A gull waits.'), edges: [{ label: 'Board', to: deck }] },
    },
    { type: 'scene.write', scene: deck, beats: say('The boat rolls.'), edges: [{ to: shore }] },
    { type: 'scene.write', scene: shore, beats: say('You land.'), fields: { ending: true } },
  )
  const records = async () => (await owner.api('GET /api/projects/:project', { params })).records
  const before = await records()

  async function playThrough(choice) {
    await button(shown, 'Play').click()
    await button(shown, 'Continue').click()
    await shown.getByRole('button', { name: choice }).click()
    while ((await button(shown, 'Continue').count()) > 0) await button(shown, 'Continue').click()
    await shown.getByText('The end').waitFor()
    const read = await lines()
    await tab(page, 'The Ferry').click()
    return read
  }
  const plain = ['A gull waits.', 'Board', 'The boat rolls.', 'You land.']
  const fed = [
    'A gull waits.',
    'Feed the gull',
    'It takes the crust.',
    'The boat rolls.',
    'The gull drops a ring.',
  ]

  await button(page, 'Graph').click()
  await chat.chooseMode('Desk')
  await chat.send('Split this chapter in three, and add a subplot with the gull.')
  await page.getByRole('region', { name: 'Session' }).getByText('Ready for review').waitFor()
  t.deepEqual(
    [await group('Shore').count(), await group('Gull').count()],
    [1, 0],
    'main’s graph is as it was',
  )

  await button(page, 'Open the branch').click()
  await group('Gull').waitFor()
  t.deepEqual(
    await page.getByRole('treeitem').evaluateAll((rows) => rows.map(({ ariaLabel }) => ariaLabel)),
    ['The Ferry', 'The Water', 'The Far Side'],
  )
  t.match(await region('Findings').innerText(), /^Findings\s+None in this chapter\.$/, 'the branch compiles')
  t.deepEqual(await playThrough('Feed the gull'), fed)
  t.deepEqual(await playThrough('Board'), plain)
  await group('Gull').click()
  await field(shown, 'Text').fill('It snatches the crust.')
  await group('Gull').getByText('It snatches').waitFor()
  t.deepEqual(await records(), before, 'neither the desk nor a hand edit has touched main')

  await button(page.getByRole('region', { name: 'Branch' }), 'Review').click()
  await button(dialog, 'Merge…').click()
  await button(dialog, 'Merge').click()
  await page.getByRole('region', { name: 'Branch' }).waitFor({ state: 'detached' })
  await turnTo(page, address)
  await row(page, 'The Far Side').waitFor()
  t.deepEqual(
    await playThrough('Feed the gull'),
    fed.with(2, 'It snatches the crust.'),
    'main plays the subplot',
  )
  t.deepEqual((await scriptOn(project)).findings, [])
})

test('two people’s typing in one beat or synopsis is kept, and a horizon hides later chapters', async (t) => {
  const { project } = await room(t, undefined, [seed('chapter', 'The Ferry'), seed('chapter', 'The Wreck')])
  const { params, owner, ids } = project
  await owner.api('PATCH /api/projects/:project', { params, body: { branchingEnabled: true } })
  const scene = (id, title, chapter, lines, more) => ({
    ...{ type: 'scene.write', scene: id, chapter: ids[chapter], fields: { title } },
    ...{ beats: lines.map((text) => ({ kind: 'narration', text })), ...more },
  })
  await project.send(
    scene('rocks222', 'Rocks', 'The Wreck', ['She sinks.']),
    scene('quay2222', 'Quay', 'The Ferry', ['Fog.', 'Bells.'], {
      edges: [{ label: 'Sail', to: 'rocks222' }],
    }),
    {
      type: 'record.create',
      record: 'captain2',
      of: 'variable',
      fields: { name: 'drowned', kind: 'boolean' },
    },
    {
      type: 'record.create',
      record: 'release1',
      of: 'release',
      fields: { title: 'Demo', order: 1, ships: ids['The Ferry'] },
    },
  )
  const beats = async () => (await scriptOn(project)).scenes.get('quay2222').beats
  const texts = async () => (await beats()).map(({ text }) => text)
  const [fog, bells] = await beats()
  const elsewhere = ({ id }, text) => project.send({ type: 'record.update', record: id, fields: { text } })

  await button(page, 'Graph').click()
  await group('Quay').click()
  await group('Beat 1').getByLabel('Text').press('End')
  await keyboard.type(' We wait')
  await becomes(t, texts, ['Fog. We wait', 'Bells.'])
  await elsewhere(fog, 'Thick fog. We wait')
  await keyboard.type(' all day.')
  await group('Beat 2').getByLabel('Text').fill('')
  await becomes(t, () => group('Beat 1').getByLabel('Text').inputValue(), 'Thick fog. We wait all day.')
  await elsewhere(bells, 'Bells ring.')
  await field(shown, 'Scene title').click()
  await becomes(
    t,
    () => group('Beat 2').getByLabel('Text').inputValue(),
    'Bells ring.',
    'an emptied beat stays',
  )

  await tab(page, 'Details').click()
  await field(page, 'Synopsis').fill('They cross.')
  const synopsis = async () => (await project.stored('The Ferry')).synopsis
  await becomes(t, synopsis, 'They cross.')
  await project.send({
    type: 'note.update',
    note: ids['The Ferry'],
    fields: { synopsis: 'At dawn. They cross.' },
  })
  await keyboard.type(' It rains.')
  await keyboard.press('Tab')
  await becomes(t, () => field(page, 'Synopsis').inputValue(), 'At dawn. They cross. It rains.')

  await group('Rocks').waitFor()
  await shown.getByLabel('As of').selectOption('Demo')
  await group('Rocks').waitFor({ state: 'detached' })
  t.equal(await field(shown, 'Leads to').inputValue(), '')
  t.equal(await region('Scene').locator(':is(input, textarea):read-write').count(), 0)
  await checkScreen(t, page, 'branching-horizon')
  await button(shown, 'Play').click()
  for (let line = 0; line < 2; line++) await button(shown, 'Continue').click()
  await shown.getByRole('button', { name: 'Sail' }).click()
  await shown.getByText('goes no further as of this release').waitFor()
  t.doesNotMatch(await shown.innerText(), /Rocks|Wreck|sinks|drowned/)
  await shown.getByLabel('As of').selectOption('The whole story')
  await shown.getByText('She sinks.').waitFor()

  t.comment('What cannot be saved yet holds the browser’s tab open, from any page')
  const mayClose = () => page.evaluate(() => dispatchEvent(new Event('beforeunload', { cancelable: true })))
  await tab(page, 'The Ferry').click()
  await field(shown, 'Condition').fill('drowned and')
  await row(page, 'The Wreck').click()
  await group('Quay').waitFor({ state: 'detached' })
  t.equal(await mayClose(), false)
  await row(page, 'The Ferry').click()
  await group('Quay').click()
  await field(shown, 'Condition').fill('')
  await becomes(t, mayClose, true)
})

test('the sample opens from the project list, on a graph without findings', async (t) => {
  await turnTo(page, '/')
  await button(page, 'Try a sample branching story').click()
  await region('Findings').getByText('None in this chapter').waitFor()
  t.deepEqual(page.errors, [])
})

test.onFinish(() => stage.close())
