import { scriptedModel } from '@inkwarden/agent-client/testing'
import test from 'tape'
import { openHarness } from './harness.js'
import { tasks } from './tasks.js'

const harness = await openHarness({ hound: process.env.EVAL_HOUND })
test.onFinish(() => harness.close())

for (const task of tasks.filter(({ book }) => harness.has(book))) {
  test(`the check tells right from wrong: ${task.message}`, async (t) => {
    const outcome = async (...turns) => {
      const { passed, wrongChange } = await harness.attempt(
        task,
        scriptedModel([...turns, { text: 'Done.' }]),
        false,
      )
      return { passed, wrongChange }
    }
    const stray = { name: 'create_note', arguments: { title: 'Stray', kind: 'note' } }
    t.deepEqual(await outcome(), { passed: false, wrongChange: false }, 'doing nothing fails')
    t.deepEqual(await outcome(task.ideal), { passed: true, wrongChange: false }, 'the ideal run passes')
    t.deepEqual(
      await outcome({ calls: [stray] }, task.ideal),
      { passed: false, wrongChange: true },
      'a stray change fails',
    )
  })
}
