import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'

const axeSource = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8')

/** Runs in the page. Describing what passed, and giving each node a selector, is most of axe's usual cost. */
async function violations({ within, rules }) {
  const options = { reporter: 'no-passes', selectors: false, runOnly: rules }
  const results = await window.axe.run(within, options)
  return results.violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))
}

/**
 * Asserts that axe finds nothing on the page, or in its part `within`, in either theme.
 * With SCREENSHOTS set to a folder, it saves a picture of each there.
 */
export async function checkScreen(t, page, name, within = 'html') {
  const folder = process.env.SCREENSHOTS
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(axeSource)
  for (const colorScheme of ['dark', 'light']) {
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' })
    if (folder) await page.screenshot({ path: join(folder, `${name}-${colorScheme}.png`) })
    // Only colours differ between the themes.
    const rules = colorScheme === 'dark' ? ['color-contrast'] : undefined
    const found = await page.evaluate(violations, { within, rules })
    t.deepEqual(found, [], `${name} passes axe in the ${colorScheme} theme`)
  }
}
