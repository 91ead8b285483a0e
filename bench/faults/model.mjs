// The model stops answering, before its headers or in the middle of its reply.
import assert from 'node:assert/strict'
import { call, promised } from '../../packages/agent-server/test/support/jobs.js'
import { eventually, tally, withStage } from './stage.mjs'

const never = new Promise(() => {})
const hangs = {
  'before its headers': () => never,
  'in mid-reply': () => ({
    text: 'Well, ',
    calls: [call('create_note', { title: 'Half', kind: 'note' })],
    hold: never,
  }),
}

export async function inflict({ engines }) {
  const rows = []
  for (const engine of engines) {
    await withStage({ engine, env: { AI_IDLE_SECONDS: '8' } }, async (stage) => {
      for (const [when, hang] of Object.entries(hangs)) {
        const outcomes = {}
        for (const trial of [givenUp, stopped, inJob]) {
          const asked = promised()
          stage.script = (body) => ((stage.script = undefined), asked.resolve({ body }), hang())
          tally(outcomes, await trial(stage, asked, rows.length))
          await (
            await asked
          ).body.closed
          assert.deepEqual((await stage.binder())('Half'), [], 'half a reply changed the story')
        }
        rows.push({ engine, hangs: when, ...outcomes })
      }
    })
  }
  return rows
}

async function givenUp(stage, asked, n) {
  const { run } = await stage.start('Go on.')
  await asked
  await stage.send([stage.create(`Meanwhile ${n}`)])
  const { state, error } = await stage.halted(run.id)
  assert.deepEqual([state, error.code], ['failed', 'model_silent'])
  const next = await stage.start('Go on.', { chatId: run.chatId })
  assert.equal((await stage.halted(next.run.id)).state, 'done')
  return 'failed, with the reason'
}

async function stopped(stage, asked) {
  const { run } = await stage.start('Go on.')
  await asked
  await stage.onRun(run.id, 'stop')
  assert.equal((await stage.onRun(run.id)).state, 'stopped')
  return 'stopped'
}

async function inJob(stage, _asked, n) {
  await stage.send([stage.create(`Base ${n}`)])
  const body = { message: `Branch #${n}`, task: true }
  const { id } = await stage.api('POST /api/projects/:project/desks', { body })
  const reaches = (state) =>
    eventually(`the job is ${state}`, () => stage.onJob(id).then((job) => job.state === state && job))
  assert.equal((await reaches('paused')).problem.code, 'model_silent')
  await stage.onJob(id, 'start')
  await reaches('done')
  return 'job paused, then finished'
}
