import { readFileSync } from 'node:fs'
import test from 'tape'
import { checkExamples } from '../../../test/support/doc-examples.js'
import { modelErrors } from '../../protocol/dist/run/model-errors.js'

const page = readFileSync(new URL('../../../docs/sdk.md', import.meta.url), 'utf8')

test('the examples in docs/sdk.md type-check', (t) => {
  checkExamples(t, page)
  t.end()
})

test('docs/sdk.md names every model error', (t) => {
  t.deepEqual(
    Object.keys(modelErrors).filter((code) => !page.includes(`\`${code}\``)),
    [],
  )
  t.end()
})
