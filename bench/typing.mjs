// Times a keystroke in Chromium until the server has confirmed it, and until another person's page shows it.
// Needs a built app: node --conditions=inkwarden-source --import tsx bench/typing.mjs
import { openEditorStage, place, prose } from '../test/support/editor.js'

const keystrokes = 60
const warmUp = 10
const sentence = 'The tide ran out over the *flats* and left the boats leaning. '
const paragraph = sentence.repeat(5).trim()
const wordsInParagraph = paragraph.split(' ').length

/** Each page notes the time on the machine's one clock. `window.timed()` gives the next event. */
function watchTypist() {
  const now = () => performance.timeOrigin + performance.now()
  const label = document.querySelector('[data-unsaved]')
  let pressed
  addEventListener('keydown', () => (pressed = now()), true)
  window.arm = () =>
    void (window.timed = new Promise((resolve) => {
      const observer = new MutationObserver(() => {
        if (label.dataset.unsaved !== 'false') return
        observer.disconnect()
        resolve({ pressed, saved: now() })
      })
      observer.observe(label, { attributeFilter: ['data-unsaved'] })
    }))
}

function watchReader({ editor }) {
  window.arm = () =>
    void (window.timed = new Promise((resolve) =>
      editor.once('update', () => resolve(performance.timeOrigin + performance.now())),
    ))
}

function spread(times) {
  const sorted = times.slice(warmUp).sort((a, b) => a - b)
  return [0.5, 0.95].map((share) => sorted[Math.floor(share * sorted.length)].toFixed(0)).join(' / ')
}

const stage = await openEditorStage()
const rows = {}
try {
  for (const words of [2_000, 20_000]) {
    const half = Array(Math.round(words / wordsInParagraph / 2)).fill(paragraph)
    const note = await stage.note([...half, `Here ${paragraph}`, ...half].join('\n\n'))
    const closers = []
    const scope = { teardown: (close) => closers.push(close) }
    const pages = [await note.open(scope), await note.open(scope, await note.guest('editor'))]
    const [typist, reader] = pages
    await place(typist, 'Here')
    await typist.evaluate(watchTypist)
    await prose(reader).evaluate(watchReader)

    const toSaved = []
    const toOther = []
    for (let key = 0; key < warmUp + keystrokes; key++) {
      await Promise.all(pages.map((page) => page.evaluate(() => window.arm())))
      await typist.keyboard.press(key % 6 === 0 ? 'Space' : 'e')
      const [{ pressed, saved }, shown] = await Promise.all(
        pages.map((page) => page.evaluate(() => window.timed)),
      )
      toSaved.push(saved - pressed)
      toOther.push(shown - pressed)
      // A fast typist's pace.
      await typist.waitForTimeout(100)
    }
    rows[`${words} words`] = {
      'saved, ms (median / p95)': spread(toSaved),
      'other page, ms': spread(toOther),
    }
    for (const close of closers) await close()
  }
} finally {
  await stage.close()
}
console.table(rows)
