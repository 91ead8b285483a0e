import { readFileSync } from 'node:fs'
import { Command } from '@inkwarden/protocol'
import { gate } from '@inkwarden/protocol/rules'
import test from 'tape'
import { checkExamples } from './support/doc-examples.js'

const page = readFileSync(new URL('../docs/embedding.md', import.meta.url), 'utf8')

test('the examples in docs/embedding.md type-check', (t) => {
  checkExamples(t, page, ['node'])
  t.end()
})

test('docs/embedding.md gives the gate’s verdict on every command', (t) => {
  const words = { apply: 'Applies', suggest: 'Suggests', ask: 'Asks', refuse: 'Refused' }
  const editor = { role: 'editor', switches: { workspace: true, project: true, branching: true } }
  const note = { id: 'a', title: 'A', locked: false }
  for (const type of Command.options.map(({ shape }) => shape.type.value)) {
    const row = page.split('\n').find((line) => line.startsWith(`| \`${type}\``))
    const verdicts = ['suggest', 'auto'].map(
      (mode) => gate({ ...editor, run: { mode, notes: [], manyNotesAllowed: false } }, type, note).verdict,
    )
    t.deepEqual(
      row?.match(/\w+/g).slice(-2),
      verdicts.map((verdict) => words[verdict]),
      type,
    )
  }
  t.end()
})
