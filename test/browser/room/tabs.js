import test from 'tape'
import { becomes, button, focused, heading, row } from '../../support/room.js'
import { command, enter, inspect, menuItem, stage, tabsIn } from './windows.js'

const sides = async (page) => [await tabsIn(page, 'Open tabs'), await tabsIn(page, 'Open tabs on the right')]
const shown = (page) => page.getByRole('heading', { level: 1 }).allTextContents()

test('tabs and a split follow the address and Back, and are remembered', async (t) => {
  const project = await stage.project()
  const page = await enter(t, project)
  const address = () => new URL(page.url()).search

  await row(page, 'Breakfast').click()
  await becomes(t, address, `?note=${project.ids.Breakfast}`)
  await page.goBack()
  await heading(page, 'Arrival').waitFor()
  await page.goForward()
  await heading(page, 'Breakfast').waitFor()
  t.deepEqual(await sides(page), [['Breakfast'], []], 'a click opens in place')

  await page.getByText('The tea was cold.').click()
  await page.keyboard.press('End')
  await row(page, 'Mara').click({ modifiers: ['ControlOrMeta'] })
  await button(page, 'Story views').click()
  await menuItem(page, 'Outline').click()
  await becomes(t, address, '?view=outline')
  await page.goBack()
  await becomes(t, () => shown(page), ['Mara'], 'Back returns to the tab before')
  t.deepEqual(await sides(page), [['Breakfast', 'Mara', 'Outline'], []])

  await command(page, 'arriv', 'ControlOrMeta+Alt+Enter')
  await becomes(t, () => shown(page), ['Mara', 'Arrival'])
  await becomes(t, () => focused(page), 'Text')
  await page.keyboard.type('Right. ')
  await page.getByRole('tab', { name: 'Mara' }).press('ArrowLeft')
  await page.getByText('The tea was cold.').click()
  await page.keyboard.type(' Left.')
  await becomes(t, address, `?note=${project.ids.Breakfast}`, 'the address follows the focus')
  await becomes(t, () => row(page, 'Low Water').innerText(), 'Low Water\n14', 'both sides take typing')
  await page.getByRole('separator', { name: 'Resize the split' }).press('ArrowRight')
  await inspect(t, page, 'desk-split')

  await page.goto(project.path)
  await becomes(t, () => shown(page), ['Breakfast', 'Arrival'], 'a bare address opens what was open')
  t.deepEqual(await sides(page), [['Breakfast', 'Mara', 'Outline'], ['Arrival']])
  await page.keyboard.press('Alt+PageDown')
  await becomes(t, () => shown(page), ['Mara', 'Arrival'])
  await command(page, 'other side')
  await becomes(t, () => sides(page), [
    ['Breakfast', 'Outline'],
    ['Arrival', 'Mara'],
  ])
  await page.keyboard.press('ControlOrMeta+Alt+w')
  await page.getByRole('tab', { name: 'Arrival' }).getByTitle('Close').click()
  await becomes(t, () => sides(page), [['Breakfast', 'Outline'], []], 'an empty side closes')

  await page.goto(`${project.path}?note=nonsense`)
  await page.getByText('This note is not in the project').waitFor()
})

test('panes resize, hide for focus mode, and are remembered with the theme', async (t) => {
  const page = await enter(t, await stage.project())
  const notes = page.getByRole('complementary', { name: 'Notes' })
  const width = async () => (await notes.boundingBox()).width
  const paper = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor)
  const edge = page.getByRole('separator', { name: 'Resize the binder' })
  await edge.hover()
  await page.mouse.down()
  await page.mouse.move(340, 400)
  await page.mouse.up()
  await edge.press('ArrowRight')
  t.equal(await width(), 356)

  await button(page, 'Hide the sidebar').click()
  await page.getByText('Nobody was waiting.').click()
  await page.keyboard.press('ControlOrMeta+.')
  t.equal(await page.getByRole('complementary').count(), 0, 'focus mode is the page alone')
  await page.keyboard.press('Escape')
  t.equal(await page.getByRole('complementary').count(), 1, 'the panes come back as they were')

  const light = await paper()
  await button(page, 'The Ferry').click()
  await page.getByRole('menuitemradio', { name: 'Dark' }).click()
  await becomes(t, async () => (await paper()) === light, false, 'the theme changes')
  await page.reload()
  t.equal(await width(), 356)
  t.equal(await page.getByRole('complementary').count(), 1)
  t.notEqual(await paper(), light)
})
