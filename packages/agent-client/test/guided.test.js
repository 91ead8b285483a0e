import { runAgent } from '@inkwarden/agent-client'
import { guided } from '@inkwarden/agent-client/guided'
import test from 'tape'
import { anchored } from '#src/guided/anchor.js'

const passage = (text) => ({ text, arguments: { note: 'A' } })
const edit = {
  tool: 'edit',
  prompt: 'Edit',
  schema: { type: 'object', properties: { find: {}, replace: {} } },
  fixed: {},
  passages: [passage('It’s a brass key.'), passage('Brass shone on the brassard.')],
}
const guide = {
  request: 'Go on: It rained. Tin, not brass.',
  instructions: 'Help.',
  examples: [
    { role: 'user', text: 'Q' },
    { role: 'assistant', text: 'A', calls: [] },
  ],
  sort: 'Sort',
  questions: [{ prompt: 'Answer', sources: [] }],
  otherwise: 'Nothing.',
  changes: { edit, other: 'Cannot.' },
}
const change = (action) => ({ kind: 'change', action })

async function play(replies, { refusals = 0, ...overrides } = {}) {
  const requests = []
  const calls = []
  const model = {
    name: 'weak',
    describe: async () => ({ contextTokens: 2_048 }),
    async reply(request) {
      const reply = replies[requests.push(request) - 1]
      return {
        text: typeof reply === 'string' ? reply : JSON.stringify(reply),
        calls: [],
        usage: { input: 10, output: 1 },
      }
    },
  }
  const execute = (given) => {
    if (calls.push(given) <= refusals) throw new Error('Refused.')
    return 'Edited.'
  }
  const tools = [{ name: 'edit', description: '', parameters: { type: 'object' }, execute }]
  return {
    ...(await runAgent({ model: guided(model, { ...guide, ...overrides }), tools, prompt: 'Go' })),
    requests,
    calls,
  }
}

test('a question is answered with no tool or form in reach', async (t) => {
  for (const sorted of [{ kind: 'question', action: 'edit' }, change('answer'), change('constructor')]) {
    const { text, requests, calls } = await play([sorted, 'Because.'])
    t.deepEqual([text, calls, requests[1].tools, requests[1].schema], ['Because.', [], undefined, undefined])
  }
})

test('a question with no passage says so without asking the model', async (t) => {
  const { text, requests } = await play([], { sort: undefined, questions: undefined })
  t.deepEqual([text, requests], ['Nothing.', []])
})

test('a change is one call, and the run ends on the tool’s word for it', async (t) => {
  const { text, calls, requests, usage } = await play([
    change('edit'),
    { find: 'brass', replace: 'iron', note: 'B' },
  ])
  t.deepEqual(calls, [{ note: 'A', find: 'It’s a brass key.', replace: 'It’s an iron key.' }])
  t.deepEqual([text, usage], ['Edited.', { input: 20, output: 2 }])
  t.equal(
    new Set(
      requests.map(({ instructions, messages }) => JSON.stringify([instructions, messages.slice(0, -1)])),
    ).size,
    1,
    'every step has the same prefix',
  )
})

test('words that are not in a passage are never sent: the model says the likeliest one again', async (t) => {
  const rewritten = { find: 'It’s a brass key.', replace: 'It’s a tin key.' }
  const { calls, requests } = await play([
    change('edit'),
    { find: 'golden key', replace: 'tin key' },
    rewritten,
  ])
  t.deepEqual(requests[2].schema.properties.find.enum, [rewritten.find])
  t.deepEqual(calls, [{ note: 'A', ...rewritten }])
})

test('a refusal gets one more try, and a change with no form gets its reason', async (t) => {
  const tries = [change('edit'), { find: 'brass', replace: 'tin' }, { find: 'key', replace: 'lock' }]
  const { text, calls, requests } = await play(tries, { refusals: 2 })
  t.deepEqual([text, calls.length], ['Nothing was changed. Refused.', 2])
  t.match(requests[2].messages.at(-1).text, /Refused/)
  t.equal((await play([change('other')])).text, 'Cannot.')
})

test('sentences copied from what the model was shown never reach the text', async (t) => {
  const add = {
    tool: 'edit',
    prompt: 'The note ends: She left. Go on: It rained.',
    schema: { properties: { text: {} } },
    fixed: {},
    prose: 'text',
  }
  const { calls } = await play([change('add'), { text: 'She left. It rained. It kept on.' }], {
    changes: { add },
  })
  t.deepEqual(calls, [{ text: 'It rained. It kept on.' }])
})

test('an edit given back to front is turned round, and a rewrite that loses the passage is dropped', async (t) => {
  t.equal(
    (await play([change('edit'), { find: 'tin', replace: 'brass' }])).calls[0].replace,
    'It’s a tin key.',
  )
  const { calls, text } = await play([
    change('edit'),
    { find: 'gold', replace: 'tin' },
    { find: 'It’s a brass key.', replace: '{"metal":"tin"}' },
  ])
  t.deepEqual(calls, [])
  t.match(text, /could not tell/)
})

test('a title that the person never said is taken for a wrongly sorted edit', async (t) => {
  const rename = {
    tool: 'edit',
    prompt: 'Rename',
    schema: { properties: { title: {} } },
    fixed: {},
    dictated: { argument: 'title', otherwise: 'edit' },
  }
  const outcome = async (title) =>
    (
      await play([change('rename'), { title }, { find: 'key', replace: 'lock' }], {
        changes: { rename, edit },
      })
    ).calls
  t.deepEqual(await outcome('It Rained'), [{ title: 'It Rained' }])
  t.equal((await outcome('Wet Weather'))[0].replace, 'It’s a brass lock.')
})

test('an edit that the request does not bear out is not made', async (t) => {
  const outcome = async (find, replace, leave) => {
    const replies = [change('edit'), { find, replace }, { find: 'It’s a brass key.', replace: 'It’s a key.' }]
    const changes = { edit: { ...edit, leave: { words: ['tin'], cuts: false, ...leave } } }
    return (await play(replies, { changes })).calls[0]?.replace
  }
  t.equal(await outcome('brass', 'tin'), 'It’s a tin key.')
  t.equal(await outcome('brass', 'shiny tin'), undefined, 'a word of its own')
  t.equal(
    await outcome('brass', 'tin', { onlyInserts: true }),
    undefined,
    'a swap where an addition was asked for',
  )
  t.equal(await outcome('key', 'tin key'), undefined, 'beside the word that it was to replace')
  t.equal(await outcome('key', 'tin key', { inserts: true }), 'It’s a brass tin key.')
  t.equal(await outcome('the brassard', 'the tin brassard'), 'Brass shone on the tin brassard.')
  t.equal(await outcome('brass key', 'key'), undefined, 'a cut that nobody asked for')
  t.equal(await outcome('brass key', 'key', { cuts: true }), 'It’s a key.')
  t.equal(await outcome('Brass shone on the brassard', 'Tin'), undefined, 'more than the new word stands for')
})

test('an edit loses the words that the model misquoted or dropped beside it', async (t) => {
  const outcome = async (find, replace, words) => {
    const changes = { edit: { ...edit, leave: { words, adjectives: ['rusty'], cuts: false } } }
    return (await play([change('edit'), { find, replace }, {}], { changes })).calls[0]?.replace
  }
  t.equal(await outcome('the key', 'the lock', ['lock']), 'It’s a brass lock.')
  t.equal(await outcome('old brass', 'old tin', ['tin']), undefined, 'what is left is there twice')
  t.equal(await outcome('brass key', 'lock', ['key', 'lock']), 'It’s a brass lock.')
  t.equal(await outcome('brass key', 'rusty', ['brass', 'key', 'rusty']), 'It’s a rusty key.')
  t.equal(await outcome('Brass key', 'Tin key', ['tin']), 'It’s a tin key.')
})

test('a mended edit stays on the words that the model quoted, and a name keeps its capital', async (t) => {
  const outcome = async (text, find, replace) => {
    const leave = { words: `${find} ${replace}`.toLowerCase().split(' '), adjectives: ['muddy'], cuts: false }
    const changes = { edit: { ...edit, passages: [passage(text)], leave } }
    return (await play([change('edit'), { find, replace }, {}], { changes })).calls[0]?.replace
  }
  t.equal(
    await outcome('He shook his head and his boots.', 'his boots', 'muddy'),
    'He shook his head and his muddy boots.',
  )
  t.equal(await outcome('The old man had an old coat.', 'old coat', 'muddy'), 'The old man had a muddy coat.')
  t.equal(await outcome('Her grey eyes met the horse.', 'grey horse', 'black horse'), undefined)
  t.equal(await outcome('Then the boy ran.', 'The boy', 'Ivo'), 'Then Ivo ran.')
})

test('the server’s guess at an edit is made if the model agrees or has none, and otherwise the model’s is', async (t) => {
  const guess = { note: 'A', find: 'It’s a brass key.', replace: 'It’s a tin key.' }
  const outcome = async (find, replace) =>
    (await play([change('edit'), { find, replace }, {}], { changes: { edit: { ...edit, guess } } })).calls[0]
      .replace
  t.equal(await outcome('a brass key', 'the tin key'), guess.replace)
  t.equal(await outcome('gold', 'lead'), guess.replace)
  t.equal(await outcome('key', 'tin'), 'It’s a brass tin.')
})

test('an answer comes with the sentence that bears it out, or else with the likeliest passage', async (t) => {
  const sources = [
    { text: 'It rained. The *key* was lost.', link: '[[A]]' },
    { text: 'Ann rose. She hid the key in a [tin](x) box.', link: '[[B]]' },
  ]
  const reply = async (answer) =>
    (
      await play([answer], {
        sort: undefined,
        request: 'where is the key',
        questions: [{ prompt: 'Answer', sources }],
      })
    ).text
  t.equal(
    await reply('The key is in a box.'),
    'The key is in a box.\n\n> She hid the key in a \\[tin\\](x) box. ([[B]])',
  )
  t.equal(
    await reply('Under a stone.'),
    'Under a stone.\n\nThe closest passage:\n\n> It rained. The \\*key\\* was lost. ([[A]])',
  )
})

test('further passages are read only until an answer is borne out', async (t) => {
  const questions = ['It does not rain.', 'She hid it in a box.', 'A key is a key.'].map((text) => ({
    prompt: text,
    sources: [{ text }],
  }))
  const outcome = async (...replies) => {
    const { text, requests } = await play(replies, {
      sort: undefined,
      request: 'where is the key',
      questions,
    })
    return [text, requests.length]
  }
  const declined = 'The passages do not say.'
  t.deepEqual(await outcome(declined, 'In a box.'), ['In a box.\n\n> She hid it in a box.', 2])
  t.deepEqual(await outcome('Under a stone.', 'In a box.'), ['In a box.\n\n> She hid it in a box.', 2])
  t.deepEqual(await outcome(declined, 'Upstairs.', declined), [
    'Upstairs.\n\nThe closest passage:\n\n> She hid it in a box.',
    3,
  ])
  t.deepEqual(await outcome(declined, declined, declined), [
    `${declined}\n\nThe closest passage:\n\n> It does not rain.`,
    3,
  ])
  t.deepEqual(await outcome({ kind: 'question' }, '', ''), ['Nothing.', 3])
})

test('a name that the request does not hold changes nothing', async (t) => {
  const changes = {
    name: { tool: 'edit', prompt: '', schema: { properties: { title: {} } }, fixed: {}, said: ['title'] },
  }
  const calls = async (title) => (await play([{ title }], { changes, certain: 'name' })).calls
  t.deepEqual(
    [await calls('The rain'), await calls('The flood'), await calls('')],
    [[{ title: 'The rain' }], [], []],
  )
})

test('details that the model makes up for a new note are left out', async (t) => {
  const form = { tool: 'edit', prompt: '', schema: { properties: { text: {} } }, fixed: {}, optional: 'text' }
  const calls = async (text) => (await play([{ text }], { changes: { form }, certain: 'form' })).calls
  t.deepEqual([await calls('It rained.'), await calls('It rained hard.')], [[{ text: 'It rained.' }], [{}]])
})

test('a draft loses its preamble and its repeats, and says if it ends short', async (t) => {
  const draft = { words: 600, ending: '“Go,” she said.', part: '{ending} {words} {subject}', plan: 'Plan' }
  const changes = {
    add: { tool: 'edit', prompt: '', schema: { properties: {} }, fixed: { note: 'A' }, draft },
  }
  const again = 'He went down to the boats in the dark.'
  const { calls, text, requests } = await play(
    [
      { parts: ['He goes {words}', 'He returns'] },
      `Sure, here it is:\n${again} ${again}\n"Who's there?"`,
      again,
      again,
    ],
    { changes, certain: 'add' },
  )
  t.equal(requests[1].messages.at(-1).text, '“Go,” she said. 300 He goes {words}')
  t.deepEqual(calls, [{ note: 'A', text: `${again}\n\n“Who’s there?”` }])
  t.equal(text, 'Edited. The model stopped at about 11 of the 600 words.')
})

test('a server that ignores the schema is named as the cause', async (t) => {
  const { outcome, error, calls } = await play(['Sure! Here you go.'])
  t.deepEqual([outcome, error.code, calls], ['failed', 'model_confused', []])
})

test('anchoring keeps to whole words, case and grammar', (t) => {
  const result = (text, find, replace) =>
    anchored({ find, replace }, { ...edit, passages: [passage(text)] })?.replace
  t.equal(result('The cathedral cat slept.', 'cat', 'dog'), 'The cathedral dog slept.')
  t.equal(result('Brass shone.', 'brass', 'tin'), 'Tin shone.')
  t.equal(result('It’s an oak door.', "it's an oak", "it's a pine"), "It's a pine door.")
  t.equal(result('It was an oak door.', 'oak', 'pine'), 'It was a pine door.')
  t.equal(result('It was a long hour.', 'long', 'one'), 'It was a one hour.')
  t.equal(result('It was very old.', 'very', ''), 'It was old.')
  t.equal(result('It cost $5 (net).', '$5 (net)', '$&6'), 'It cost $&6.')
  t.equal(result('她拿着铜钥匙。', '铜', '铁'), '她拿着铁钥匙。')
  t.equal(result('The red gate stood open all night.', 'red', 'blue gate stood open'), undefined)
  t.equal(result('It was old.', 'old', 'old'), undefined)
  t.end()
})
