import { fileURLToPath } from 'node:url'
import ts from 'typescript'

/** Asserts that a Markdown page has `ts` blocks, and that each type-checks alone with these global `types`. */
export function checkExamples(t, page, types = []) {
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
    types,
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
}
