import test from 'tape'
import { callTool } from '../../packages/agent-server/test/support/book.js'
import { signIn } from '../../packages/agent-server/test/support/oauth-client.js'
import { failure } from '../../packages/agent-server/test/support/server.js'
import { openStage } from '../support/room.js'
import { checkScreen } from '../support/screen.js'

const bridge = { command: '/usr/bin/node', args: ['/opt/inkwarden/bin/inkwarden.js', 'mcp'] }
const stage = await openStage({ bridge })
test.onFinish(() => stage.close())

test('a writer with no model connects a client, approves and undoes its work, and revokes it', async (t) => {
  const { server } = stage
  const project = await stage.project(undefined, { ai: true })
  const { owner } = project
  const page = await stage.visit(t, undefined, '/healthz')
  const button = (name, within = page) => within.getByRole('button', { name, exact: true })

  async function consent(url) {
    await page.goto(url)
    await page.getByLabel('Email').fill(owner.email)
    await page.getByLabel('Password').fill(owner.password)
    await button('Sign in').click()
    await page.getByRole('heading', { name: 'Connect “Desk client”?' }).waitFor()
    t.ok(await page.getByRole('radio', { name: /^Suggest/ }).isChecked())
    t.ok(await page.getByText(/text that Inkwarden never sees/).isVisible())
    await page.getByRole('radio', { name: /^Auto/ }).check()
    await checkScreen(t, page, 'consent')
    await button('Allow').click()
    await page.waitForURL(/healthz\?code=/)
    return page.url()
  }
  const { client, call } = await signIn(`${server.url}/mcp`, consent, {
    redirectUrl: `${server.url}/healthz`,
  })
  t.teardown(() => client.close())

  await call('edit_text', { note: 'Breakfast', find: 'cold', replace: 'stewed' })
  const [, card, link] = /card (\S+) at (\S+)/.exec(await call('trash_note', { note: 'Mara' }))
  await page.goto(link)
  const inbox = page.getByRole('dialog', { name: 'Inbox' })
  await inbox.getByText('Trash “Mara”').waitFor()
  await call('trash_note', { note: 'High Water' })
  await inbox.getByText('Trash “High Water”').waitFor()
  await checkScreen(t, page, 'inbox', '[role=dialog]')
  const outcome = call('wait_for_approval', { card })
  await button('Allow all', inbox).click()
  t.equal(await outcome, 'Done: Trash “Mara”.')
  await inbox.getByText('3 changes').waitFor()
  t.doesNotMatch(await call('outline'), /Mara|High Water/)

  await button('Undo run', inbox).click()
  await inbox.getByText('Undone').waitFor()
  t.match(await call('outline'), /High Water[^]*Mara/)
  t.match(await call('read', { note: 'Breakfast' }), /The tea was cold/)
  await button('Reset Desk client', inbox).click()
  await inbox.getByText('It has changed 0 notes.').waitFor()

  await page.keyboard.press('Escape')
  await call('trash_note', { note: 'Arrival' })
  await button('Inbox: 1 change to approve').click()
  await button('Don’t', inbox).click()
  await inbox.getByText('1 change not made').waitFor()

  await inbox.getByRole('link', { name: 'Manage' }).click()
  await page.getByText(/^Last used/).waitFor()
  await checkScreen(t, page, 'connections')
  await button('Claude Desktop').click()
  await button('Create token').click()
  const { env, ...start } = JSON.parse(await page.getByRole('dialog').locator('code').innerText()).mcpServers
    .inkwarden
  t.deepEqual(start, bridge)
  t.match((await callTool(env.INKWARDEN_URL, env.INKWARDEN_TOKEN, 'outline')).text, /Low Water/)
  await checkScreen(t, page, 'configuration', '[role=dialog]')
  await button('Done').click()

  await button('Revoke Desk client').click()
  await button('Revoke').click()
  await button('Revoke Desk client').waitFor({ state: 'detached' })
  t.match((await failure(call('outline'))).message, /was revoked/)
})
