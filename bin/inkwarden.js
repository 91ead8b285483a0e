#!/usr/bin/env node
import { existsSync, readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import './node-version.js'

const inRoot = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url))

// `npm run dev` runs the TypeScript as it is, and Vite serves the app.
const fromSource = `${process.execArgv} ${process.env.NODE_OPTIONS}`.includes('inkwarden-source')
// A checkout builds what is out of date. An installed copy is built already, and has no scripts.
const builder =
  !fromSource && existsSync(inRoot('scripts/prepare.js')) ? await import('../scripts/prepare.js') : undefined

await builder?.prepare('command')
const { main } = await import(fromSource ? '@inkwarden/agent-server/cli' : '../dist/server/code/cli.js')
await main({
  version: JSON.parse(readFileSync(inRoot('package.json'), 'utf8')).version,
  async appDirectory() {
    await builder?.prepare('app')
    return inRoot('app/build')
  },
})
