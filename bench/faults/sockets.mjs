// Connections drop in the middle of a run or of typing: the model's, the tab's and the editor's.
import assert from 'node:assert/strict'
import { setTimeout as delay } from 'node:timers/promises'
import { ollamaModel } from '@inkwarden/agent-client'
import { runGranted } from '@inkwarden/agent-client/mcp'
import { relayTo } from './relay.mjs'
import { answerOf, eventually, tally, withStage } from './stage.mjs'

export async function inflict({ engines, random }) {
  const rows = []
  for (const engine of engines) {
    let toModel
    const reach = async (url, stage) => (toModel = await relayTo(url, stage)).url
    await withStage({ engine, reach }, async (stage) => {
      const row = (socket, { count }, outcomes) => rows.push({ engine, socket, drops: count, ...outcomes })
      // Its lease runs out while the others are tried.
      const { run: abandoned } = await stage.start('Add #0', { tour: true })
      row('model', toModel, await dropModel(stage, toModel))
      const [fromTab, fromEditor] = [
        await relayTo(stage.server.url, stage),
        await relayTo(stage.server.url, stage),
      ]
      row('tab', fromTab, await dropTab(stage, fromTab, random))
      row('editor', fromEditor, await dropEditor(stage, fromEditor, random))

      assert.equal((await stage.halted(abandoned.id)).state, 'interrupted')
      await inTab(stage, stage.server.url, await stage.onRun(abandoned.id, 'resume'))
      await assertAdded(stage, abandoned.id, 0)
      row('tab, for good', { count: 1 }, { done: 1 })
    })
  }
  return rows
}

async function assertAdded(stage, id, n) {
  const run = await stage.halted(id)
  assert.deepEqual([run.state, answerOf(run), run.cards.length], ['done', 'It is all done.', 1])
  assert.equal((await stage.binder())(`Added ${n}`).length, 1)
}

/** The end of a reply is lost once, twice, and then every time. Its words and calls may have arrived. */
async function dropModel(stage, relay) {
  const outcomes = {}
  const trials = [1, 2, Infinity].flatMap((times) => [false, true].map((last) => ({ times, last })))
  const hasCalled = () => stage.model.requests.at(-1).messages.some(({ role }) => role === 'tool')
  for (const [index, { times, last }] of trials.entries()) {
    const [n, before] = [index + 1, relay.count]
    relay.cuts = (chunk, isReply) =>
      isReply && relay.count < before + times && chunk.includes('done_reason') && hasCalled() === last
    // A pause before the end, so that the words get through.
    stage.script = () => (last && hasCalled() ? { text: 'It is all done.', hold: delay(200) } : undefined)
    const { run } = await stage.start(`Add #${n}`)
    const ended = await stage.halted(run.id)
    assert(relay.count > before, 'nothing was dropped')
    if (ended.state === 'done') await assertAdded(stage, run.id, n)
    else {
      assert.match(`${ended.state} ${ended.error.code}`, /^failed model_(interrupted|unreachable)$/)
      assert.equal((await stage.binder())(`Added ${n}`).length, ended.cards.length)
    }
    tally(outcomes, ended.state === 'done' ? 'done' : 'failed, with the reason')
  }
  stage.script = undefined
  relay.cuts = () => false
  return outcomes
}

const inTab = (stage, url, { grant }) =>
  runGranted({ url, grant, model: ollamaModel({ baseUrl: stage.model.url, model: 'scripted' }) })

/** Requests are lost on the way there, and replies on the way back, when the server has already acted. */
async function dropTab(stage, relay, random) {
  const outcomes = {}
  for (let n = 101; n <= 110; n++) {
    const most = relay.count + 3
    relay.cuts = () => relay.count < most && random() < 0.35
    const started = await stage.start(`Add #${n}`, { tour: true })
    await inTab(stage, relay.url, started)
    await assertAdded(stage, started.run.id, n)
    tally(outcomes, 'done')
  }
  return outcomes
}

/** The writer goes on typing through each drop, while a run writes in the same note. */
async function dropEditor(stage, relay, random) {
  await stage.send([stage.create('Typed')])
  const editor = await stage.editor('Typed', relay.url)
  stage.script = ({ messages }) =>
    messages.length > 11
      ? undefined
      : { calls: [{ name: 'write_text', arguments: { note: 'Typed', text: `Line ${messages.length}.` } }] }
  const { run } = await stage.start('Go on.')
  relay.cuts = () => random() < 0.08
  let [typed, n] = [editor.text(), 0]
  while (relay.count < 20 && n < 2_000) {
    editor.type(` w${++n}`)
    typed += ` w${n}`
    await delay(20)
  }
  relay.cuts = () => false
  const { state, cards } = await stage.halted(run.id)
  await eventually('all the typing is stored', async () => (await stage.paragraphs('Typed'))[0] === typed)
  const stored = await stage.paragraphs('Typed')
  assert.deepEqual([state, stored.length - 1], ['done', cards.length])
  await eventually(
    'the editor has the run’s lines',
    () => editor.paragraph().parent.parent.length === stored.length,
  )
  stage.script = undefined
  return { done: 1, 'words kept': n }
}
