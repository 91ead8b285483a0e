import { median, quantile, report } from '../lib/harness.mjs'

const shown = (ms) => (ms < 10 ? ms.toFixed(1) : Math.round(ms).toLocaleString('en'))

/** A 95th percentile means little with fewer runs. */
const fewestForSpread = 20

function cell({ times } = {}) {
  if (!times) return ''
  const spread = times.length >= fewestForSpread ? ` / ${shown(quantile(times, 0.95))}` : ''
  return shown(median(times)) + spread
}

/** The greatest of some figures, of which there may be none. */
function worst(figures, show) {
  return figures.length > 0 ? show(Math.max(...figures)) : ''
}

function lineOf({ feature, through, results }, databases) {
  const all = Object.values(results)
  const growths = all.flatMap(({ sample, novel }) =>
    sample ? median(novel.times) / median(sample.times) : [],
  )
  const cells = databases.flatMap((database) =>
    ['sample', 'novel'].map((book) => [`${database}, ${book}`, cell(results[database]?.[book])]),
  )
  const waits = all.flatMap(({ novel: { waits } }) => (waits.length > 0 ? median(waits) : []))
  return {
    Feature: feature,
    Through: through,
    ...Object.fromEntries(cells),
    Growth: worst(growths, (growth) => growth.toFixed(1)),
    'Others wait': worst(waits, shown),
  }
}

/** On the novel, each row that names a floor or a rival, as a multiple of that one's median. */
function comparisons(rows, databases) {
  const medianOf = (row, database) =>
    median((row.results[database] ?? row.results[row.on])?.novel.times ?? [])
  return rows.flatMap((row) =>
    rows
      .filter(({ feature }) => row.against?.includes(feature))
      .map((other) => {
        const ratios = databases.map((database) => {
          const ratio = row.results[database] && medianOf(row, database) / medianOf(other, database)
          return [database, ratio ? ratio.toFixed(2) : '']
        })
        const names = { Feature: row.feature, Through: row.through, Against: other.feature }
        return { ...names, ...Object.fromEntries(ratios) }
      }),
  )
}

export function printTables(rows, databases) {
  for (const section of new Set(rows.map((row) => row.section))) {
    console.log(`### ${section}\n`)
    report(rows.filter((row) => row.section === section).map((row) => lineOf(row, databases)))
  }
  const compared = comparisons(rows, databases)
  if (compared.length === 0) return
  console.log('### Against floors and rivals\n')
  report(compared)
}
