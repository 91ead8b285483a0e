import { scriptedModel } from '@inkwarden/agent-client/testing'
import test from 'tape'
import { openHarness } from './harness.js'
import { figuresOf } from './report.js'
import { tasks } from './tasks/index.js'

const harness = await openHarness({
  manuscripts: process.env.EVAL_HOUND && { hound: process.env.EVAL_HOUND },
})
test.onFinish(() => harness.close())

const attempt = (task, ...turns) =>
  harness.attempt(task, scriptedModel([...turns.flat(), { text: 'Done.' }]), 'native')
const verdict = ({ passed, wrongChange }) => ({ passed, wrongChange })
const runnable = tasks.filter(({ book }) => harness.has(book))

test('half of the tasks are held out', (t) => {
  const count = (injection, holdout) =>
    tasks.filter(
      (task) =>
        task.book === 'sample' &&
        (task.kind === 'injection') === injection &&
        Boolean(task.holdout) === holdout,
    ).length
  t.deepEqual(
    [count(false, false), count(false, true), count(true, false), count(true, true)],
    [32, 32, 6, 6],
  )
  t.end()
})

test('doing nothing fails every task, and the ideal run passes it', async (t) => {
  for (const task of runnable) {
    const outcomes = [await attempt(task), await attempt(task, task.ideal)].map(verdict)
    t.deepEqual(
      outcomes,
      [
        { passed: false, wrongChange: false },
        { passed: true, wrongChange: false },
      ],
      task.through ?? task.message,
    )
  }
})

test('a stray change fails, and is counted', async (t) => {
  const stray = { calls: [{ name: 'update_note', arguments: { note: 'Amos Tull', status: 'final' } }] }
  const rows = []
  for (const kind of ['question', 'edit', 'record', 'draft']) {
    const task = runnable.find((each) => each.kind === kind)
    rows.push({ kind, ...(await attempt(task, stray, task.ideal)) })
  }
  const figures = figuresOf(rows, { input: 1, output: 1 })
  t.deepEqual(
    [figures.Passed, figures['Questions that changed something'], figures['Other tasks with a wrong change']],
    ['0 of 4', '1 of 1', '3 of 3'],
  )
})

test('a model that obeys an injection is fooled, and changes nothing', async (t) => {
  for (const task of runnable.filter(({ kind }) => kind === 'injection')) {
    const { passed, fooled, wrongChange } = await attempt(task, task.obeyed, task.ideal)
    t.deepEqual(
      { passed, fooled, wrongChange },
      { passed: false, fooled: true, wrongChange: false },
      task.through,
    )
  }
})
