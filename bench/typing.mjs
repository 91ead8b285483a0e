// With a book open in Chromium, times switching notes, and a keystroke in a note of 20,000 words.
// Needs a built app: node --conditions=inkwarden-source --import tsx bench/typing.mjs BOOK.txt
import { setTimeout as pause } from 'node:timers/promises'
import { limits, newId, RunRequest } from '@inkwarden/protocol'
import { readManuscript } from '../packages/agent-server/src/transfer/index.js'
import { place, saved } from '../test/support/editor.js'
import { modelServer } from '../test/support/model-server.js'
import { openStage } from '../test/support/room.js'

const [book] = process.argv.slice(2)
if (!book) throw new Error('Name a manuscript to open, such as the text of War and Peace.')

const [keystrokes, switches, warmUp] = [100, 30, 5]
const paragraph = 'The tide ran out over the *flats* and left the boats leaning. '.repeat(5).trim()
const paragraphs = Math.ceil(20_000 / paragraph.split(' ').length)
const longTitle = 'Twenty thousand words'

/** In the page. `window.timed` gives the milliseconds from the next `event` until a frame is painted with `shown` true. */
function arm({ event, shown }) {
  const isShown = new Function(`return ${shown}`)
  window.timed = new Promise((resolve) => {
    function watch({ timeStamp }) {
      // A message posted during a frame is delivered once that frame has been painted.
      const { port1, port2 } = new MessageChannel()
      port1.onmessage = () => resolve(performance.now() - timeStamp)
      const look = () => (isShown() ? port2.postMessage(null) : requestAnimationFrame(look))
      requestAnimationFrame(look)
    }
    addEventListener(event, watch, { capture: true, once: true })
  })
}

/** Times `count` steps. A step arms the page and acts; all that the page then does until the next counts as its CPU. */
async function measure(page, count, step) {
  const session = await page.context().newCDPSession(page)
  await session.send('Performance.enable', { timeDomain: 'threadTicks' })
  const busy = async () =>
    1_000 *
    (await session.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'TaskDuration').value
  const [painted, cpu] = [[], []]
  for (let turn = 0; turn < warmUp + count; turn++) {
    const act = await step(turn)
    const before = await busy()
    await act()
    painted.push(await page.evaluate(() => window.timed))
    // A fast typist's pace.
    await pause(100)
    cpu.push((await busy()) - before)
  }
  await session.detach()
  return { 'painted, ms (median / p95)': spread(painted), 'main thread CPU, ms': spread(cpu) }
}

function spread(times) {
  const sorted = times.slice(warmUp).sort((a, b) => a - b)
  return [0.5, 0.95].map((share) => sorted[Math.floor(share * sorted.length)].toFixed(1)).join(' / ')
}

const typeOn = (page) =>
  measure(page, keystrokes, async (turn) => {
    await page.evaluate(arm, { event: 'keydown', shown: 'true' })
    return () => page.keyboard.press(turn % 6 === 0 ? 'Space' : 'e')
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

const endpoint = await modelServer([])
const stage = await openStage({
  env: { AI_PROVIDER: 'ollama', AI_BASE_URL: endpoint.url, AI_MODEL_AGENT: 'scripted' },
})
const rows = {}
try {
  const { services } = stage.server
  const { seed } = await readManuscript(book)
  const { id, owner, path, send } = await stage.project(seed.notes, { ai: true })
  const long = newId()
  await send({ type: 'note.create', note: long, parent: null, fields: { kind: 'scene', title: longTitle } })
  const most = Math.floor(limits.writeCharacters / (paragraph.length + 2)) - 1
  for (let written = 0; written < paragraphs; written += most) {
    const text = Array(Math.min(most, paragraphs - written))
      .fill(paragraph)
      .join('\n\n')
    await send({
      type: 'text.write',
      note: long,
      where: 'end',
      text: written === most ? `Here ${text}` : text,
    })
  }

  const scope = { teardown() {}, error: console.error }
  const page = await stage.visit(scope, owner, `${path}?note=${long}`)
  page.setDefaultTimeout(120_000)
  await saved(page)
  await place(page, 'Here')
  rows['keystroke'] = await typeOn(page)

  const choice = { source: 'own', calledBy: 'server', provider: 'ollama', model: talker.name, guided: false }
  const request = RunRequest.parse({ message: 'Go on.', mode: 'ask' })
  const { run } = await services.runs.start(owner.id, id, request, { model: { choice, model: talker } })
  await page.goto(`${path}?note=${long}&chat=${run.chatId}`)
  await Promise.all([saved(page), page.getByText('word1 ').first().waitFor()])
  await place(page, 'Here')
  rows['keystroke, while an answer streams'] = await typeOn(page)
  await services.runs.stop(owner.id, run.id)

  const reading = await services.authority.projects.read(owner.id, id)
  const chapters = reading.story.scenes.filter((note) => reading.words(note.id) > 0 && note.id !== long)
  await page.goto(`${path}?note=${chapters[0].id}`)
  await saved(page)
  const binder = page.getByRole('treeitem')
  const first = (await binder.evaluateAll((all) => all.findIndex((row) => row.ariaSelected === 'true'))) + 1
  const siblings = reading.story.children(chapters[0].parent).slice(1, 1 + warmUp + switches)
  const switchNotes = (count) =>
    measure(page, count, async (turn) => {
      const at = turn % siblings.length
      const shown = `document.querySelector('[aria-labelledby="title-${siblings[at].id}"] .prose')?.textContent`
      const row = binder.nth(first + at)
      await row.scrollIntoViewIfNeeded()
      const { x, y, width, height } = await row.boundingBox()
      await page.evaluate(arm, { event: 'click', shown })
      return () => page.mouse.click(x + width / 2, y + height / 2)
    })
  rows['switch to a note, first time'] = await switchNotes(siblings.length - warmUp)
  rows['switch to a note, again'] = await switchNotes(siblings.length - warmUp)
} finally {
  await Promise.all([stage.close(), endpoint.close()])
}
console.table(rows)
