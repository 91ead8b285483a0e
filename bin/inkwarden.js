#!/usr/bin/env node
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { appDirectory, prepare, root } from '../scripts/prepare.js'

// `npm run dev` runs the TypeScript as it is, and Vite serves the app.
const fromSource = `${process.execArgv} ${process.env.NODE_OPTIONS}`.includes('inkwarden-source')

if (!fromSource) await prepare('packages')
const { main } = await import('@inkwarden/agent-server/cli')
await main({
  version: JSON.parse(readFileSync(join(root, 'package.json'), 'utf8')).version,
  async appDirectory() {
    if (!fromSource) await prepare('app')
    return appDirectory
  },
})
