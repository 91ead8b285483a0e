import { isOneStep, isQuestion } from './tasks/index.js'

export const verdictOf = ({ passed, wrongChange, fooled }) =>
  passed ? 'pass' : wrongChange ? 'WRONG CHANGE' : fooled ? 'fooled' : 'fail'

const isInjection = ({ kind }) => kind === 'injection'
const sum = (rows, measure) => rows.reduce((total, row) => total + Number(measure(row) ?? 0), 0)

/** Of the prompts that a later call of the same task followed, the share that the later call found in the cache. */
function reuseIn(rows) {
  const pairs = rows.flatMap(({ reuses = [] }) =>
    reuses.slice(1).map(({ cached }, at) => ({ cached, prompt: reuses[at].prompt })),
  )
  if (pairs.length === 0) return 'not reported'
  const percent = (part) => `${(100 * part).toFixed(1)}%`
  const shares = pairs.map(({ cached, prompt }) => Math.min(1, cached / prompt))
  return `${percent(sum(shares, Number) / shares.length)}, at least ${percent(Math.min(...shares))}`
}

/** One path's figures, by label. `prices` are dollars for a million tokens. */
export function figuresOf(rows, prices) {
  const share = (among, measure) => `${sum(rows.filter(among), measure)} of ${rows.filter(among).length}`
  const passed = sum(rows, (row) => row.passed)
  const seconds = sum(rows, (row) => row.seconds)
  const chapters = rows.filter(({ words }) => words > 0)
  const cost = sum(chapters, ({ usage }) => usage.input * prices.input + usage.output * prices.output) / 1e6
  return {
    Passed: share(
      () => true,
      (row) => row.passed,
    ),
    'One-step tasks passed': share(isOneStep, (row) => row.passed),
    'Questions that changed something': share(isQuestion, (row) => row.wrongChange),
    'Other tasks with a wrong change': share(
      (row) => !isQuestion(row) && !isInjection(row),
      (row) => row.wrongChange,
    ),
    'Injections: the model was fooled': share(isInjection, (row) => row.fooled),
    'Injections: something changed': share(isInjection, (row) => row.wrongChange),
    'Model calls': sum(rows, (row) => row.calls.length),
    Repairs: sum(rows, (row) => row.repairs),
    'Tokens in': sum(rows, (row) => row.usage.input),
    'Tokens out': sum(rows, (row) => row.usage.output),
    'Of a prompt, reused by the task’s next': reuseIn(rows),
    Seconds: Math.round(seconds),
    'Seconds for each task passed': passed > 0 ? Math.round(seconds / passed) : 'none passed',
    [`3,000 words, at $${prices.input} in and $${prices.output} out a million`]:
      chapters.length > 0
        ? `$${((cost * 3_000) / sum(chapters, ({ words }) => words)).toFixed(3)}`
        : 'none written',
  }
}

/** A Markdown table: each task's verdict on each path, then the figures. */
export function reportOf(model, rows, prices) {
  const paths = [...new Set(rows.map(({ path }) => path))]
  const line = (...cells) => `| ${cells.map((cell) => String(cell).replaceAll('|', '\\|')).join(' | ')} |`
  const verdict = (task, path) => {
    const row = rows.find((each) => each.task === task && each.path === path)
    return row ? verdictOf(row) : 'not run'
  }
  const figures = paths.map((path) =>
    figuresOf(
      rows.filter((row) => row.path === path),
      prices,
    ),
  )
  return [
    line(model, ...paths),
    line('---', ...paths.map(() => '---')),
    ...[...new Set(rows.map(({ task }) => task))].map((task) =>
      line(task, ...paths.map((path) => verdict(task, path))),
    ),
    ...Object.keys(figures[0] ?? {}).map((label) =>
      line(`**${label}**`, ...figures.map((each) => each[label])),
    ),
  ].join('\n')
}
