// node bench/load.mjs [--seconds 120] [--editors 200] [--runs 50] [--projects 50] [--keys 5] [--tokens 30]
// Many people typing and many runs streaming, on one server process. Set DATABASE_URL to an empty database to use that.
import { cpus, loadavg } from 'node:os'
import { setTimeout as delay } from 'node:timers/promises'
import { parseArgs } from 'node:util'
import { modelServer } from '../test/support/model-server.js'
import { cpuMs, quantile, report } from './lib/harness.mjs'
import { useOf } from './lib/process-use.mjs'
import { startServer } from './lib/served.mjs'
import { Typist } from './lib/typist.mjs'
import { furnish, prose } from './load/room.mjs'
import { openTab } from './load/tab.mjs'

const defaults = { seconds: 120, editors: 200, runs: 50, projects: 50, keys: 5, tokens: 30 }
const { values } = parseArgs({
  options: Object.fromEntries(Object.keys(defaults).map((name) => [name, { type: 'string' }])),
})
const { seconds, editors, runs, projects, keys, tokens } = Object.fromEntries(
  Object.entries(defaults).map(([name, value]) => [name, Number(values[name] ?? value)]),
)
const times = { 'Keystroke to saved': [], 'Keystroke to peer': [], 'Model token to chat': [] }
const [toSaved, toPeer, toChat] = Object.values(times)
const failures = []
const fail = (error) => failures.push(error.message ?? error)
let end = Infinity
const going = () => performance.now() < end

/** Five seconds of tokens, each of which says when it was sent. */
async function* talk() {
  for (let count = 0; count < 5 * tokens && going(); count++) {
    yield `t${Math.round(performance.now())} `
    await delay(1_000 / tokens)
  }
}

/** The model talks, suggests a paragraph in the note that is being typed in, and talks again. */
function script({ messages }) {
  const last = messages.at(-1)
  if (last.role === 'tool') return { text: 'There. ', paced: talk() }
  const [, note] = /Go on with (\w+)/.exec(last.content)
  const text = `${prose.substr(Math.random() * 5_000, 300).trim()}.`
  return { text: 'Well. ', paced: talk(), calls: [{ name: 'write_text', arguments: { note, text } }] }
}

async function type({ typist, paragraph }) {
  let next = performance.now() + Math.random() * 1_000
  for (; next < end && !typist.lost; next += ((0.5 + Math.random()) * 1_000) / keys) {
    await delay(next - performance.now())
    typist.type(prose[typist.typed.length % prose.length], paragraph)
  }
  while (typist.saved < typist.typed.length && !typist.lost && performance.now() < end + 30_000)
    await delay(50)
  if (typist.saved < typist.typed.length) fail(`Typing was not saved: ${typist.lost ?? 'no answer'}`)
}

let finished = 0
async function chat({ tab, address: { noteId } }) {
  await delay(Math.random() * Math.min(10_000, 100 * seconds))
  while (going()) {
    const run = await tab.ask({ message: `Go on with ${noteId}`, openNote: noteId }, ({ type, text }) => {
      if (type === 'text') for (const [sent] of text.matchAll(/\d+/g)) toChat.push(performance.now() - sent)
    })
    if (run.state === 'done' && run.cards.length === 1) finished++
    else fail(`A run ended ${run.state} with ${run.cards.length} changes: ${run.error?.message}`)
  }
}

/** Two editors share each note, and twenty each account. */
async function seat(room, number) {
  const pair = Math.floor(number / 2)
  const { notes } = room.projects[pair % projects]
  const address = notes[Math.floor(pair / projects)]
  const person = room.people[pair % room.people.length]
  const typist = await Typist.open(person, address)
  typist.onSaved = (time) => toSaved.push(time)
  return {
    person,
    address,
    typist,
    paragraph: 5 + (number % 2),
    tab: await openTab(person, address.projectId, fail),
  }
}

function watch(typist, peer) {
  let seen = 0
  typist.onPeer = (client, count) => {
    if (client === peer?.doc.clientID)
      while (seen < count) toPeer.push(performance.now() - peer.typedAt[seen++])
  }
}

const model = await modelServer(script)
const server = await startServer({
  env: { AI_PROVIDER: 'ollama', AI_BASE_URL: model.url, AI_MODEL_AGENT: 'scripted' },
})
try {
  const chapters = Math.max(8, Math.ceil(editors / 2 / projects))
  const room = await furnish(server, { projects, chapters, people: Math.ceil(editors / 20) })
  const seats = []
  while (seats.length < editors) seats.push(await seat(room, seats.length))
  seats.forEach(({ typist }, number) => watch(typist, seats[number ^ 1]?.typist))

  console.error(`Typing for ${seconds} s on process ${server.pid}`)
  const [start, ownStart, uses] = [performance.now(), cpuMs(), [useOf(server.pid)]]
  end = start + seconds * 1_000
  const sample = async () => {
    while (uses.length <= 4) await delay(seconds * 250).then(() => uses.push(useOf(server.pid)))
    return cpuMs() - ownStart
  }
  const chats = Array.from({ length: runs }, (_, number) => chat(seats[(2 * number) % editors]).catch(fail))
  const [ownCpu] = await Promise.all([sample(), ...seats.map(type), ...chats])

  // What a new process reads after this one is killed can only have come from the database.
  for (const { typist, tab } of seats) {
    typist.socket.terminate()
    tab.close()
  }
  await server.stop('SIGKILL')
  await server.start()
  let missing = 0
  for (const { person, address, typist } of seats) {
    const { text, socket } = await Typist.open(person, address)
    socket.terminate()
    const before = typist.text.split(`${typist.typed}</paragraph>`)[0].slice(-40)
    if (!text.includes(before + typist.typed.slice(0, typist.saved))) missing++
  }
  if (missing > 0) fail(`${missing} editors lost typing that was called saved`)

  report(
    Object.entries(times).map(([what, all]) => {
      const [p50, p95, p99] = [0.5, 0.95, 0.99].map((share) => Math.round(quantile(all, share)))
      return { ms: what, count: all.length, p50, p95, p99 }
    }),
  )
  const percent = (cpuSeconds) => `${Math.round((100 * cpuSeconds) / seconds)}% of a core`
  console.log(`Server CPU: ${percent(uses[4].cpu - uses[0].cpu)}. Generator: ${percent(ownCpu / 1_000)}`)
  console.log(
    `Server memory by quarter: ${uses.map(({ memory }) => memory).join(', ')} MB. Peak: ${uses[4].peak} MB`,
  )
  console.log(
    `Runs finished: ${finished}. Saved keystrokes found after kill -9: ${missing > 0 ? 'not all' : 'all'}`,
  )
  const database = process.env.DATABASE_URL ? 'PostgreSQL' : 'PGlite'
  console.log(
    `${database}, Node ${process.versions.node}, ${cpus().length} cores, load ${loadavg()[0].toFixed(1)}`,
  )
} finally {
  await Promise.all([server.close(), model.close()])
}
for (const failure of new Set(failures)) console.error(`Failed: ${failure}`)
process.exit(failures.length > 0 ? 1 : 0)
