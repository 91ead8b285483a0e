/** The chat panel on a page, by the names that a person sees. */
export function chatPanel(page) {
  const panel = page.getByRole('tabpanel', { name: 'Chat' })
  const button = (name, within = panel) => within.getByRole('button', { name, exact: true })
  const box = panel.getByRole('textbox', { name: 'Message' })
  const turn = panel.getByRole('article').last()
  return {
    panel,
    button,
    box,
    /** The newest turn. */
    turn,
    card: panel.getByRole('group', { name: 'Allow this change?' }),

    async send(message) {
      await box.fill(message)
      await button('Send').click()
    },

    async chooseMode(name) {
      await panel.getByRole('button', { name: /^Mode/ }).click()
      await page.getByRole('menuitemradio', { name }).click()
      await button(`Mode: ${name}`).waitFor()
    },

    /** Resolves once the newest run has ended with these words in it. */
    ended: (text) => turn.and(page.locator('[aria-busy=false]')).getByText(text).first().waitFor(),
  }
}

/** A promise for a scripted turn's `hold`, with the function that lets the turn go on. */
export function holding() {
  let release
  const hold = new Promise((resolve) => (release = resolve))
  return { hold, release }
}
