// Imported first by whatever may meet an old Node, so that it says so instead of failing on newer syntax.
import { readFileSync } from 'node:fs'

const { engines } = JSON.parse(readFileSync(new URL('../package.json', import.meta.url), 'utf8'))
const least = engines.node.replace('>=', '')
if (process.versions.node.localeCompare(least, 'en', { numeric: true }) < 0) {
  console.error(`Inkwarden needs Node ${least} or later, and this is ${process.versions.node}.`)
  process.exit(1)
}
