// PostgreSQL stops in the middle of a write, by turns in good order and as in a crash, and starts again.
import assert from 'node:assert/strict'
import { bareSocket } from '../../packages/agent-server/test/collab/clients.js'
import { promised } from '../../packages/agent-server/test/support/jobs.js'
import { failure } from '../../packages/agent-server/test/support/server.js'
import { activitiesOn } from './activities.mjs'
import { answerOf, eventually, withStage } from './stage.mjs'
import { assertClear, checkAll, conclude, strike } from './strike.mjs'

export function inflict({ restarts, random }) {
  return withStage({ engine: 'postgres', env: { LOG_LEVEL: 'silent' } }, async (stage) => {
    const { server, postgres } = stage
    const activities = await activitiesOn(stage, [
      'typing',
      'cards',
      'approvals',
      'merges',
      'imports',
      'uploads',
    ])
    const [typing] = activities
    await stage.send([stage.create('Left open')])
    const editor = await stage.editor('Left open')
    let typed = editor.text()

    for (let round = 0; round < restarts; round++) {
      const target = activities[round % activities.length]
      const crash = Math.floor(round / activities.length + round) % 2 === 1
      const finishAnswer = await beginAnswer(stage, round)
      const errors = await strike(target, target === typing ? [] : [typing], random, () =>
        postgres.halt(crash ? 'SIGQUIT' : 'SIGINT'),
      )
      target.faults = (target.faults ?? 0) + 1

      const whileDown = await failure(stage.api('GET /api/projects/:project'))
      assertClear([...errors, whileDown], 'server_unreachable')
      assert.equal((await fetch(`${server.url}/healthz`)).status, 503)
      editor.type(` down${round}`)
      typed += ` down${round}`
      const answered = finishAnswer()

      await postgres.start()
      await stage.healthy()
      await answered()
      await eventually(
        'typing from the outage is stored',
        async () => (await stage.paragraphs('Left open'))[0] === typed,
      )
      await checkAll(activities)
      await assertBusIsBack(stage, round)
      process.stderr.write('.')
    }
    return conclude(stage, activities)
  })
}

/** A run whose model is in mid-sentence when the database goes, and makes its call while that is down. */
async function beginAnswer(stage, n) {
  const [hold, begun] = [promised(), promised()]
  const calls = [{ name: 'create_note', arguments: { title: `Outlasted ${n}`, kind: 'note' } }]
  stage.script = () => ((stage.script = undefined), begun.resolve(), { text: 'One moment. ', calls, hold })
  const { run } = await stage.start('Go on.')
  await begun
  return () => {
    hold.resolve()
    return async () => {
      const ended = await stage.halted(run.id)
      assert.deepEqual([ended.state, answerOf(ended)], ['done', 'One moment. It is all done.'])
      assert.equal((await stage.binder())(`Outlasted ${n}`).length, 1)
    }
  }
}

/** A project's socket hears of a run only through LISTEN. */
async function assertBusIsBack(stage, n) {
  const socket = bareSocket(stage, stage.server.url, `/ws/projects/${stage.projectId}`, stage.server)
  await socket.until(() => socket.messages.length > 0)
  await eventually(
    'the bus is back',
    async () => {
      await stage.halted((await stage.start(`Are you there, ${n}?`)).run.id)
      return socket.messages.some(({ type }) => type === 'run')
    },
    30,
  )
  socket.terminate()
}
