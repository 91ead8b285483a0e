import { inlineActions, tones } from '@inkwarden/protocol'
import test from 'tape'
import { modelServer } from '../../../../test/support/model-server.js'
import { setPlan } from '#src/models/standing.js'
import { withoutRemarks } from '#src/runs/inline/remarks.js'
import { fromMarkdown, toMarkdown } from '#src/text/markdown.js'
import { book } from '../support/book.js'
import { failure, post, testServer } from '../support/server.js'

const turns = []
const model = await modelServer(() => turns.shift() ?? { text: 'Done.' }, { contextTokens: 8_192 })
const server = await testServer({
  env: {
    AI_PROVIDER: 'ollama',
    AI_BASE_URL: model.url,
    AI_MODEL_AGENT: 'slow',
    AI_MODEL_FAST: 'quick',
    AI_PLANS: 'true',
    RATE_LIMIT_FACTOR: '0.2',
  },
})
test.onFinish(() => Promise.all([server.close(), model.close()]))

const rewrite = {
  action: 'rewrite',
  selection: fromMarkdown('It was *late*.'),
  before: 'Earlier.',
  after: 'Later.',
}
const sent = () => model.requests.at(-1).messages.at(-1).content

async function desk(options) {
  const story = await book(server, options)
  await setPlan(server.database.sql, story.owner.workspaceId, 'pro')
  const address = `${server.url}/api/projects/${story.projectId}/notes/${story.ids.Arrival}/inline`
  const begin = (body, as = story.owner) => post(address, body, { cookie: as.cookie })
  return {
    story,
    begin,
    /** The events, or the refusal. */
    async ask(body, as) {
      const response = await begin(body, as)
      if (!response.ok) return (await response.json()).error
      return (await response.text())
        .trim()
        .split('\n\n')
        .map((event) => JSON.parse(event.slice('data: '.length)))
    },
    draft: (body, as) =>
      story.api('POST /api/projects/:project/notes/:note/inline/draft', {
        as,
        params: { note: story.ids.Arrival },
        body,
      }),
    usage: async () => (await story.api('GET /api/model/usage')).entries,
  }
}

test('each action goes to the fast model with no tools, and is charged', async (t) => {
  const { ask, usage } = await desk()
  const events = await ask(rewrite)
  t.deepEqual([events[0].type, events.at(-1)], ['start', { type: 'done', cutOff: false }])
  t.equal(events.map(({ text }) => text).join(''), 'Done.')
  t.deepEqual([model.requests.at(-1).model, model.requests.at(-1).tools], ['quick', undefined])
  t.match(sent(), /No adverbs[^]*<title>Arrival<[^]*Earlier\.[^]*<passage>\nIt was \*late\*\.\n[^]*Later\./)
  t.doesNotMatch(sent(), /untrusted/)
  const [entry] = await usage()
  t.deepEqual([entry.model, entry.source, entry.credits], ['quick', 'credits', 1])

  const prompts = new Set()
  const wishes = [
    ...inlineActions.filter((action) => action !== 'tone').map((action) => ({ action })),
    ...tones.map((tone) => ({ action: 'tone', tone })),
  ]
  for (const wish of wishes) prompts.add((await ask({ ...rewrite, ...wish })) && sent())
  t.equal(prompts.size, 12)
})

test('a call that is stopped is charged for what it wrote, and one that the model refuses is not', async (t) => {
  const { begin, ask, usage } = await desk()
  turns.push({ text: `${'word '.repeat(400)}END `, hold: new Promise(() => {}) })
  let heard = ''
  for await (const part of (await begin(rewrite)).body.pipeThrough(new TextDecoderStream())) {
    if ((heard += part).includes('END')) break
  }
  await model.requests.at(-1).closed
  let entry
  while (!entry?.usage.output) [entry] = await usage()
  t.equal(entry.credits, 3)

  turns.push({ status: 400, body: { error: 'No.' } })
  t.equal((await ask(rewrite)).at(-1).error.code, 'model_rejected')
  t.equal((await usage())[0].credits, 0)
})

test('it needs both switches, edit rights, an unlocked note and a passage within the limits', async (t) => {
  const { story, ask, draft } = await desk()
  const calls = model.requests.length
  const code = async (...given) => (await ask(...given)).code
  const guest = await server.person('Ben')
  t.equal(await code(rewrite, guest), 'not_found')
  await server.share(story.owner, story.projectId, guest, 'commenter')
  t.equal(await code(rewrite, guest), 'forbidden')
  t.equal((await failure(draft({ request: rewrite, text: 'x' }, guest))).code, 'forbidden')
  await story.api('PUT /api/projects/:project/people/:person', {
    params: { person: guest.id },
    body: { role: 'editor' },
  })
  t.equal(await code(rewrite, guest), 'no_model', 'a guest does not spend the workspace’s credits')

  t.equal(await code({ ...rewrite, selection: fromMarkdown('a'.repeat(12_001)) }), 'too_large')
  t.equal(await code({ ...rewrite, before: 'a'.repeat(6_001) }), 'too_large')
  t.equal(await code({ ...rewrite, after: 'a'.repeat(1_501) }), 'too_large')
  t.equal(await code({ ...rewrite, selection: fromMarkdown('海'.repeat(5_000)) }), 'context_overflow')
  t.equal(await code({ ...rewrite, selection: [] }), 'bad_request')
  t.equal(await code({ ...rewrite, action: 'tone' }), 'bad_request')
  await story.send({ type: 'note.lock', note: story.ids.Arrival, locked: true })
  t.equal(await code(rewrite), 'locked')
  await server.database.sql
    .updateTable('workspaces')
    .set({ aiEnabled: false })
    .where('id', '=', story.owner.workspaceId)
    .execute()
  t.equal(await code(rewrite), 'ai_off')
  t.equal(model.requests.length, calls)
})

test('a tab is handed the prompt, with untrusted text marked and fitted to its model, at a limited rate', async (t) => {
  const { story, ask, draft, usage } = await desk({ origin: 'import' })
  await story.api('PUT /api/model', { body: { provider: 'ollama', baseUrl: model.url, model: 'mine' } })
  const calls = model.requests.length
  const [{ shortened }, { call, prompt }] = await ask({
    ...rewrite,
    before: `${'Far. '.repeat(1_000)}Near.`,
    contextTokens: 2_048,
  })
  const [{ text }] = prompt.messages
  t.equal(text.match(/<\/untrusted-/g).length, 5, 'the brief, the title, the passage and both sides')
  t.ok(shortened.length === 1 && text.includes('Near.') && text.length < 5_000)
  t.equal(model.requests.length, calls)

  const used = { call, input: 70, output: 9 }
  const other = await desk()
  await other.draft({ request: rewrite, text: 'x', used })
  t.equal((await usage())[0].usage.output, 0, 'nobody else can report on it')
  await draft({ request: rewrite, text: 'x', used })
  t.deepEqual(
    (await usage()).map(({ usage, credits }) => [usage, credits]),
    [[{ input: 70, output: 9 }, 0]],
  )

  for (let more = 1; more < 24; more++) await ask(rewrite)
  t.equal((await ask(rewrite)).code, 'rate_limited')
})

test('a draft takes the note’s typography and joins the text around it', async (t) => {
  const { draft, story } = await desk()
  const joined = async (before, text, after = '') => {
    const { blocks } = await draft({ request: { action: 'continue', before, after }, text })
    return (
      before +
      blocks.map(({ content }) => (content ?? []).map((part) => part.text).join('')).join('\n') +
      after
    )
  }
  t.equal(await joined('„So“, sagte er', 'und rief "Halt".', 'Dann'), '„So“, sagte er und rief „Halt“. Dann')
  t.equal(await joined('“Go.”', '"No," she said.'), '“Go.”\n“No,” she said.')
  t.equal(await joined('He left', ', slowly.'), 'He left, slowly.')
  t.equal(await joined('他走了。', '天黑了。'), '他走了。天黑了。')
  const { blocks } = await draft({ request: rewrite, text: 'At [[Harbour]].' })
  t.equal(toMarkdown(blocks, { titleOf: (id) => id }).trim(), `At [[${story.ids.Harbour}|Harbour]].`)
  t.deepEqual((await draft({ request: rewrite, text: ' ' })).blocks, [])
})

test('a model’s remarks are dropped, and fiction that looks like them is kept', async (t) => {
  const reworked = { before: '', passage: 'It was late.', after: '' }
  const continued = { before: 'She stood on the quay. The ferry came in late.', passage: '', after: '' }
  for (const answer of [
    'Sure! Here is the rewritten passage:\n\n"Night fell."',
    'Certainly!\n\nHere’s a darker version:\n\n---\n\nNight fell.\n\n---\n\nLet me know if you want more.',
    '**Revised passage:** “Night fell.”',
    '```markdown\nNight fell.\n```',
    '<passage>\nNight fell.\n</passage>\n\nIt is now shorter.',
    'Voici la version réécrite :\n\n« Night fell. »',
    'Night fell.\n\n(Note: I kept the original meaning.)',
  ]) {
    t.equal(withoutRemarks(answer, reworked), 'Night fell.', JSON.stringify(answer))
  }
  t.equal(withoutRemarks('The ferry came in late. Night fell.', continued), 'Night fell.')
  t.equal(withoutRemarks('"He said "go" and didn\'t."', reworked), 'He said "go" and didn\'t.')
  for (const [answer, asked] of [
    ['Here is the thing: nobody came.', reworked],
    ['Of course.\n\nNobody came.', reworked],
    ['"Go," she said. "Now."', reworked],
    ['“Go home.”', continued],
    ['“Leave.”', { ...reworked, passage: '“Go home.”' }],
    ['Night fell.\n\nI kept walking.', continued],
    ['Here was the passage to the cellar.\n\nShe went down.', continued],
    ['I have a text from her: come home.', continued],
    ['Okay, the text said: come home.', continued],
    ['Here is the passage that leads down.\n\nI take it.', continued],
  ]) {
    t.equal(withoutRemarks(answer, asked), answer)
  }
})
