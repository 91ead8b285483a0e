// node bench/tokens.mjs: what instructions and tool definitions cost in each mode and module, in o200k tokens, as sent.
import { prepare } from '../scripts/prepare.js'

await prepare('packages')
const { encode } = await import('gpt-tokenizer/encoding/o200k_base')
const { createModel } = await import('@inkwarden/agent-client')
const { createInkwarden, openDatabase, readSettings } = await import('@inkwarden/agent-server')

const targets = { ask: 1_500, suggest: 3_000, auto: 3_000 }
const moduleTarget = 900

const database = await openDatabase({ memory: true })
const inkwarden = await createInkwarden({ database, settings: readSettings({ LOG_LEVEL: 'warn' }) })
const { accounts, authority, runs } = inkwarden.services
const { userId, workspaceId } = await accounts.add({
  email: 'writer@example.com',
  name: 'Writer',
  passwordHash: null,
})
const creation = { origin: 'person', trusted: true, ai: true }
const projectId = await authority.projects.create(
  userId,
  workspaceId,
  { title: 'Empty', notes: [] },
  creation,
)

/** The body of a run's first request to an OpenAI-compatible server. */
async function firstRequest(mode) {
  let body
  const fetch = async (_url, init) => {
    if (init?.body) body ??= JSON.parse(init.body)
    return Response.json({ error: { message: 'This is only a measurement.' } }, { status: 400 })
  }
  const model = createModel({
    provider: 'compatible',
    baseUrl: 'http://model.invalid/v1',
    model: 'any',
    contextTokens: 16_384,
    fetch,
  })
  const choice = {
    provider: 'compatible',
    model: 'any',
    source: 'instance',
    calledBy: 'server',
    guided: false,
  }
  const { run } = await runs.start(
    userId,
    projectId,
    { message: 'Hello.', mode, mentions: [] },
    { model: { choice, model } },
  )
  await runs.follow(userId, run.id, () => {})
  return body
}

const count = (value) => encode(JSON.stringify(value)).length
console.log(
  '| Mode | Tools | Instructions | Definitions | Together | Target |\n| --- | --- | --- | --- | --- | --- |',
)
const plain = {}
for (const [mode, target] of Object.entries(targets)) {
  const { messages, tools } = await firstRequest(mode)
  const [instructions, definitions] = [count(messages[0]), count(tools)]
  plain[mode] = { tools: tools.length, tokens: instructions + definitions }
  console.log(
    `| ${[mode, tools.length, instructions, definitions, instructions + definitions, target].join(' | ')} |`,
  )
  if (mode === 'auto')
    console.log(`\n${tools.map((tool) => `${tool.function.name} ${count(tool)}`).join(', ')}`)
}

await accounts.sharing.changeProject(userId, projectId, { branchingEnabled: true })
console.log('\n| With branching stories | More tools | More tokens | Target |\n| --- | --- | --- | --- |')
for (const [mode, without] of Object.entries(plain)) {
  const { messages, tools } = await firstRequest(mode)
  const more = count(messages[0]) + count(tools) - without.tokens
  console.log(`| ${[mode, tools.length - without.tools, more, moduleTarget].join(' | ')} |`)
}
await inkwarden.close()
await database.close()
