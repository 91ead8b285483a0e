import { readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import test from 'tape'
import ts from 'typescript'
import { modelErrors } from '../../protocol/src/run/model-errors.js'

const page = readFileSync(new URL('../../../docs/sdk.md', import.meta.url), 'utf8')

test('the examples in docs/sdk.md type-check', (t) => {
  const examples = new Map(
    [...page.matchAll(/^```ts\r?\n([^]*?)^```/gm)].map(([, code], index) => [
      fileURLToPath(new URL(`example-${index + 1}.ts`, import.meta.url)).replaceAll('\\', '/'),
      code,
    ]),
  )
  const options = {
    strict: true,
    noUncheckedIndexedAccess: true,
    target: ts.ScriptTarget.ES2023,
    module: ts.ModuleKind.NodeNext,
    customConditions: ['inkwarden-source'],
    types: [],
  }
  const host = ts.createCompilerHost(options)
  host.readFile = (path) => examples.get(path) ?? ts.sys.readFile(path)
  const program = ts.createProgram([...examples.keys()], options, host)
  const files = [...examples.keys()].map((path) => program.getSourceFile(path))
  const problems = files.flatMap((file) => [
    ...program.getSyntacticDiagnostics(file),
    ...program.getSemanticDiagnostics(file),
  ])
  t.ok(files.length > 0)
  t.equal(ts.formatDiagnostics(problems, host), '')
  t.end()
})

test('docs/sdk.md names every model error', (t) => {
  t.deepEqual(
    Object.keys(modelErrors).filter((code) => !page.includes(`\`${code}\``)),
    [],
  )
  t.end()
})
