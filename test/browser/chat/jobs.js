import test from 'tape'
import { director, lastUserText, promised } from '../../../packages/agent-server/test/support/jobs.js'
import { button, tab } from '../../support/room.js'
import { checkScreen } from '../../support/screen.js'
import { call, parts, room } from './rooms.js'

const scene = (title, text) => call('create_note', { title, kind: 'scene', text })

test('the tab runs a job: Pause, a failure, a card, a second tab that takes over, and Undo all', async (t) => {
  const steps = ['Write the fog', 'Write the rain', 'Note the weather in the brief']
  const [fog, raining] = [promised(), promised()]
  const rain = [{ status: 400, body: { error: 'the runner crashed' } }, [scene('Rain')], [scene('Rain')]]
  let tries = 0
  const { page, chat, model, address } = await room(
    t,
    director({
      'Add weather all through': [
        [call('plan_job', { title: 'Weather', steps })],
        { text: 'It is planned.' },
      ],
      [steps[0]]: [[scene('Fog', 'It came.')], { text: 'The fog is in.', hold: fog }],
      [steps[1]]: [
        () => (Array.isArray(rain[tries]) ? { calls: rain[tries++] } : rain[tries++]),
        () => (raining.resolve(), { text: 'Wet.', hold: tries === 2 && promised() }),
      ],
      [steps[2]]: [[call('create_note', { title: 'Story brief', kind: 'note', text: 'It rains.' })]],
    }),
  )
  const job = chat.panel.getByRole('group', { name: 'Weather' })
  await chat.send('Add weather all through')
  await chat.ended('It is planned.')
  await job.getByText(steps[2]).waitFor()
  t.equal(model.requests.length, 2, 'nothing runs until it is started')
  await button(job, 'Start').click()
  await job.getByText('Create the scene “Fog”').waitFor()
  await job.getByText('Keep this tab open').waitFor()
  await checkScreen(t, page, 'job-running', '#sidebar')
  await button(job, 'Pause').click()
  await job.getByText('Pausing after this step').waitFor()
  fog.resolve()
  await job.getByText('Paused · 1 of 3 steps').waitFor()
  await button(job, 'Fog').click()
  await page.locator('main .ProseMirror').getByText('It came.').waitFor()

  await button(job, 'Resume').click()
  await job.getByRole('alert').getByText('the runner crashed').waitFor()

  t.comment('A second tab waits while the first holds the step, and takes it when the first goes')
  await button(job, 'Resume').click()
  await tab(page, 'Details').click()
  await raining
  const second = parts(await page.context().newPage())
  const offered = second.page.waitForResponse('**/next')
  await second.page.goto(address)
  t.equal((await (await offered).json()).started, undefined)
  await tab(second.page, 'Details').click()
  await page.goto('/')
  await button(second.page, 'A job asks').click()
  await second.chat.card.getByText('Story brief”').waitFor()
  const rerun = model.requests.findLast((request) => lastUserText(request).endsWith(steps[1]))
  t.match(lastUserText(rerun), /Look at what exists first/)
  await checkScreen(t, second.page, 'job-card', '#sidebar')
  await second.chat.button('Allow').click()
  const there = second.chat.panel.getByRole('group', { name: 'Weather' })
  await there.getByText('Done · 3 steps').waitFor()
  t.equal(await second.note('Rain').count(), 1)

  await button(there, 'Undo all').click()
  await second.note('Fog').waitFor({ state: 'detached' })
  await button(there, 'Redo').click()
  await second.note('Story brief').waitFor()
  await button(there, 'Remove').click()
  await button(second.page.getByRole('dialog'), 'Remove').click()
  await there.waitFor({ state: 'detached' })
  t.equal(await second.note('Fog').count(), 1, 'its changes stay')
  await second.page.close()
})
