// The app in headless Chromium. Each time is from the key or the click until the frame that shows its result is painted.
import { setTimeout as pause } from 'node:timers/promises'
import { runGranted } from '@inkwarden/agent-client/mcp'
import { newId } from '@inkwarden/protocol'
import { launchBrowser, openPage } from '../../test/support/browser.js'
import { chatPanel } from '../../test/support/chat-panel.js'
import { answer, newNote, prose } from './books.mjs'
import { startRun } from './runs.mjs'
import { fixture, rowsThrough } from './timing.mjs'

const inApp = rowsThrough('App', { selfTimed: true, runs: 3, warmUps: 0 })
const row = (feature, work, options) => inApp(feature, undefined, work, options)

const browsers = fixture(() => launchBrowser())
const pageOf = fixture(async ({ server, cpu, afterSection }) => {
  const browser = await browsers(server)
  // An open tab would go on working, and would run the desk sessions that later rows start.
  afterSection(() => browser.close())
  const page = await openPage(browser, server, server)
  if (cpu) {
    const session = await page.context().newCDPSession(page)
    await session.send('Performance.enable')
    page.busy = async () =>
      1_000 *
      (await session.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'ThreadTime').value
  }
  return page
})

/** In the page. `window.timed` gives the milliseconds from the next `event` until `selector` holds `text`, painted. */
function arm({ event, selector, text = '', unless }) {
  const isShown = () =>
    [...document.querySelectorAll(selector)].some(({ textContent }) => textContent.includes(text)) &&
    !(unless && document.querySelector(unless))
  window.timed = new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error(`${selector} did not show “${text}”.`)), 30_000)
    function watch({ timeStamp }) {
      // A message posted during a frame is delivered once that frame has been painted.
      const { port1, port2 } = new MessageChannel()
      port1.onmessage = () => resolve(performance.now() - timeStamp)
      const look = () => (isShown() ? port2.postMessage(null) : requestAnimationFrame(look))
      requestAnimationFrame(look)
    }
    if (event) addEventListener(event, watch, { capture: true, once: true })
    else watch({ timeStamp: 0 })
  })
  // A wait that has ended long ago must not be reported when its time runs out.
  window.timed.catch(() => {})
}

/** Without an event to wait for, `act` loads a new page, and the time runs from the start of that. */
async function timed(page, until, act) {
  if (until.event) await page.evaluate(arm, until)
  // A new page's clock starts again.
  const before = until.event ? await page.busy?.() : 0
  await act()
  if (!until.event) await page.evaluate(arm, until)
  const painted = await page.evaluate(() => window.timed)
  return page.busy ? (await page.busy()) - before : painted
}

/** Finding the element is the page's work too, so it is done first. */
async function timedClick(page, element, until) {
  await element.hover()
  return timed(page, { event: 'click', ...until }, () => page.mouse.down().then(() => page.mouse.up()))
}

const textOf = (id) => ({ selector: `[aria-labelledby="title-${id}"] .prose p` })

/** Loads the app afresh, with its files in the browser's cache after the first time. */
async function load(book, note, query = '') {
  const page = await pageOf(book)
  return timed(page, textOf(note), () =>
    page.goto(`/p/${book.id}?note=${note}${query}`, { waitUntil: 'commit' }),
  )
}

/** The page, with the working note open. */
async function atWork(book) {
  const page = await pageOf(book)
  if (!page.url().endsWith(`note=${book.note}`)) await load(book, book.note)
  return page
}

const switches = 8
const switchNotes = (feature) =>
  row(feature, (_, { page, id, item }) => timedClick(page, item, textOf(id)), {
    runs: switches,
    async before(book, turn) {
      const page = await (turn === 0 ? atWork(book) : pageOf(book))
      const { id, title } = book.scenes[turn]
      return { page, id, item: page.getByRole('treeitem', { name: title, exact: true }) }
    },
  })

const longNote = fixture(async ({ send }) => {
  const note = newId()
  const more = { type: 'text.write', note, where: 'end', text: prose(160) }
  await send([newNote(note, 'Twenty thousand words', prose(160)), more])
  return note
})

/** A model that writes 50 words a second until it is stopped. */
const talker = {
  name: 'talker',
  describe: async () => ({ contextTokens: 128_000, tools: true }),
  async reply({ onEvent, signal }) {
    for (let word = 1; ; word++) {
      onEvent({ type: 'text', text: `word${word}${word % 60 === 0 ? '.\n\n' : ' '}` })
      await pause(20, undefined, { signal })
    }
  },
}

const [keystrokes, warmUps] = [60, 5]

/** `begin` gives what to add to the page's address, and what to do after the last key. */
function typing(feature, begin) {
  let finish
  return row(
    feature,
    (_, page, turn) =>
      timed(page, { event: 'keydown', selector: 'title' }, () =>
        page.keyboard.press(turn % 6 ? 'e' : 'Space'),
      ),
    {
      ...{ whole: true, runs: keystrokes, warmUps },
      async before(book, turn) {
        const page = await pageOf(book)
        if (turn === 0) {
          const { query, end } = (await begin?.(book)) ?? {}
          finish = end
          await load(book, await longNote(book), query)
          await page.locator('.prose p:visible').nth(160).click()
        }
        // A fast typist's pace.
        await pause(80)
        return Object.assign(page, { turn })
      },
      after: (_, __, { turn }) => turn === keystrokes + warmUps - 1 && finish?.(),
    },
  )
}

async function streamAnswer(book) {
  const { run, grant } = await startRun(book, 'ask')
  const stop = new AbortController()
  const running = runGranted({ url: book.server.url, grant, model: talker, signal: stop.signal })
  return { query: `&chat=${run.chatId}`, end: () => (stop.abort(), running) }
}

/** From the last letter, typed into the dialog that `keys` opens. */
const finding = (feature, keys, wordOf) =>
  row(
    feature,
    (book, page) =>
      timed(page, { event: 'input', selector: '[role=dialog] [role=option]', text: wordOf(book) }, () =>
        page.keyboard.insertText(wordOf(book)),
      ),
    {
      warmUps: 1,
      async before(book) {
        const page = await atWork(book)
        await page.keyboard.press(`ControlOrMeta+${keys}`)
        await page.getByRole('dialog').getByRole('combobox').fill('zzzzzz')
        await page
          .getByRole('dialog')
          .getByRole('option', { name: wordOf(book) })
          .first()
          .waitFor({ state: 'detached' })
        await page.keyboard.press('ControlOrMeta+a')
        return page
      },
      async after(_, __, page) {
        await page.keyboard.press('Escape')
        await page.getByRole('dialog').waitFor({ state: 'detached' })
      },
    },
  )

const shownPage = '[role=tabpanel][id^=page-]:not([hidden])'

/** With the fetching of its code. */
const view = (name) =>
  row(
    `The ${name} view, first time`,
    (_, page) =>
      timedClick(page, page.getByRole('menuitem', { name }), {
        selector: `${shownPage} h1`,
        text: name,
        unless: `${shownPage} .spinner`,
      }),
    {
      runs: 1,
      async before(book) {
        const page = await pageOf(book)
        if (page.url().includes('view=')) await page.goBack()
        await atWork(book)
        await page.getByRole('button', { name: 'Story views', exact: true }).click()
        return page
      },
    },
  )

export const app = [
  row('Load the page, with a note open', (book) => load(book, book.note), { warmUps: 1 }),
  switchNotes('Switch to a note, first time'),
  switchNotes('Switch to it again'),
  finding('Search', 'Shift+o', () => 'marker'),
  finding('Find a note in the palette', 'p', ({ hero }) => hero.title),
  ...['Outline', 'Timeline', 'Relationships', 'Plot grid', 'Setups', 'Continuity', 'Releases'].map(view),
  row(
    'Send a message, until its answer shows',
    async (_, page, turn) => {
      const { box, button } = chatPanel(page)
      await box.fill('What happens?')
      const until = { selector: `article[aria-busy=false]:nth-of-type(${turn + 1})`, text: answer }
      return timedClick(page, button('Send'), until)
    },
    { warmUps: 1, before: (book, turn) => (turn === 0 ? atWork(book) : pageOf(book)) },
  ),
  typing('A keystroke in 20,000 words'),
  typing('The same while an answer streams', streamAnswer),
]
