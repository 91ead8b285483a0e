import { join } from 'node:path'
import AxeBuilder from '@axe-core/playwright'

/**
 * Asserts that axe finds nothing on the page, or in its part `within`, in either theme.
 * With SCREENSHOTS set to a folder, it saves a picture of each there.
 */
export async function checkScreen(t, page, name, within = 'html') {
  const folder = process.env.SCREENSHOTS
  for (const colorScheme of ['dark', 'light']) {
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' })
    if (folder) await page.screenshot({ path: join(folder, `${name}-${colorScheme}.png`) })
    const axe = new AxeBuilder({ page }).setLegacyMode().include(within)
    // Only colours differ between the themes.
    const { violations } = await (colorScheme === 'dark' ? axe.withRules('color-contrast') : axe).analyze()
    const found = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))
    t.deepEqual(found, [], `${name} passes axe in the ${colorScheme} theme`)
  }
}
