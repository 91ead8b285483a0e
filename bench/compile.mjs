// node bench/compile.mjs: how the compiler's time grows with a branching story, from a cold Story each time.
import { prepare } from '../scripts/prepare.js'

await prepare('packages')
const { compile, Story } = await import('@inkwarden/protocol')

const [scenesInChapter, beatsInScene, rounds, mostRatio] = [50, 8, 31, 12]

/** Chapters in a row, whose scenes branch, rejoin and loop back, with a variable for every ten scenes. */
function recordsOf(count) {
  const id = (kind, at) => kind + String(at).padStart(7, '0')
  const order = (at) => `${String(at).padStart(6, '0')}i`
  const note = { type: 'note', parent: null, trashedWith: null }
  const records = [{ ...note, id: id('p', 0), kind: 'character', title: 'Mara', order: '' }]
  for (let at = 0; at < count; at++) {
    const [scene, chapter] = [id('s', at), id('c', Math.floor(at / scenesInChapter))]
    const [entry, ending, name] = [
      at % scenesInChapter === 0,
      at === count - 1,
      `trust${Math.floor(at / 10)}`,
    ]
    if (entry) records.push({ ...note, id: chapter, kind: 'chapter', title: chapter, order: order(at) })
    if (at % 10 === 0) records.push({ type: 'variable', id: id('v', at), name, kind: 'number' })
    records.push({
      type: 'graphScene',
      id: scene,
      chapter,
      title: scene,
      order: order(at),
      entry,
      ending,
      cast: [id('p', 0)],
    })
    for (let beat = 0; beat < beatsInScene; beat++) {
      const own =
        beat === 0
          ? { kind: 'set', variable: name, value: `${name} + 1` }
          : { kind: 'line', speaker: id('p', 0), text: 'The tide is out.' }
      records.push({ type: 'beat', id: id('b', at * beatsInScene + beat), scene, order: order(beat), ...own })
    }
    const exits = [
      [1, `${name} >= 0`],
      [2, `${name} < 0 or ${name} > 3`],
      [-7, `${name} % 2 == 1`],
    ]
    for (const [edge, [step, condition]] of ending ? [] : exits.entries()) {
      const to = id('s', Math.max(0, Math.min(count - 1, at + step)))
      records.push({
        type: 'edge',
        id: id('e', at * 3 + edge),
        from: scene,
        to,
        order: order(edge),
        label: 'Go on',
        condition,
      })
    }
  }
  return new Map(records.map((record) => [record.id, record]))
}

/** Both sizes compile as many scenes in a sample, so that they meet the garbage collector equally often. */
function sample(records, times) {
  const start = performance.now()
  for (let time = 0; time < times; time++) {
    const { findings } = compile(new Story(records))
    if (findings.length > 0) throw new Error(findings[0].message)
  }
  return (performance.now() - start) / times
}

const sizes = [200, 2_000].map((scenes) => ({ scenes, records: recordsOf(scenes), times: [] }))
for (let round = 0; round < rounds; round++)
  for (const { scenes, records, times } of sizes) times.push(sample(records, 2_000 / scenes))

const median = ({ times }) => times.toSorted((a, b) => a - b)[rounds >> 1]
console.log('| Scenes | Records | Median, ms |\n| --- | --- | --- |')
for (const size of sizes)
  console.log(`| ${size.scenes} | ${size.records.size} | ${median(size).toFixed(1)} |`)
const ratio = median(sizes[1]) / median(sizes[0])
console.log(
  `\nTen times the scenes takes ${ratio.toFixed(1)} times as long. The target is ${mostRatio} at most.`,
)
if (ratio > mostRatio) process.exitCode = 1
