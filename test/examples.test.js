import { execFile } from 'node:child_process'
import { apiClient } from '@inkwarden/agent-client/api'
import test from 'tape'
import { envFor, root, sveltekitExample } from './support/example.js'
import { modelServer } from './support/model-server.js'

async function scripted(t, script) {
  const model = await modelServer(script)
  t.teardown(() => model.close())
  return model
}

function ask(env, ...args) {
  return new Promise((resolve) => {
    execFile(
      process.execPath,
      ['examples/node/ask.js', ...args],
      { cwd: root, env },
      (error, stdout, stderr) => resolve({ code: error?.code ?? 0, stdout, stderr }),
    )
  })
}

for (const provider of ['ollama', 'compatible']) {
  test(`the Node script searches a file for a model on ${provider}`, async (t) => {
    const model = await scripted(t, [
      { calls: [{ name: 'search', arguments: { phrase: 'mit license' } }] },
      { text: 'MIT, by line 1.' },
    ])
    t.deepEqual(await ask(envFor(model, { AI_PROVIDER: provider }), 'LICENSE', 'Which licence?'), {
      code: 0,
      stdout: 'MIT, by line 1.\n',
      stderr: 'Searching for “mit license”\n',
    })
    t.equal(model.requests[1].messages.at(-1).content, '1: MIT License')
  })
}

test('the Node script says why it failed', async (t) => {
  const model = await scripted(t, [{ status: 404, body: { error: 'model "scripted" not found' } }])
  const failed = await ask(envFor(model), 'LICENSE', 'Which licence?')
  t.deepEqual([failed.code, failed.stdout], [1, ''])
  t.match(failed.stderr, /scripted/)
  t.match((await ask(envFor(model))).stderr, /^Usage: /)
})

test('the SvelteKit app renders each visitor’s own book and chat on the server', async (t) => {
  const model = await scripted(t, () => ({ text: 'Noted.' }))
  const { url } = await sveltekitExample(t, model)

  async function visitor(name, secret) {
    const body = new URLSearchParams({ name })
    const response = await fetch(`${url}/sign-in`, { method: 'POST', body, redirect: 'manual' })
    const cookie = response.headers.getSetCookie()[0].split(';')[0]
    const api = apiClient(`${url}/inkwarden`, {
      fetch: (address, init) => fetch(address, { ...init, headers: { ...init.headers, cookie } }),
    })
    const project = (await api('GET /api/session')).projects[0].id
    await api('POST /api/projects/:project/runs', { params: { project }, body: { message: secret } })
    return { name, secret, cookie, api, project }
  }
  const ada = await visitor('Ada', 'The keeper did it')
  const ben = await visitor('Ben', 'The twins are one man')

  async function check(own, others) {
    const response = await fetch(url, { headers: own ? { cookie: own.cookie } : {} })
    const html = await response.text()
    const texts = (tag) =>
      [...html.matchAll(new RegExp(`<${tag}>(.*?)</${tag}>`, 'g'))].map(([, text]) => text)
    const traces = others.flatMap(({ name, secret, project }) => [`${name}’s`, secret, project])
    t.deepEqual(
      { title: texts('h1'), messages: texts('h2'), leaked: traces.filter((trace) => html.includes(trace)) },
      {
        title: [own ? `${own.name}’s book` : 'Writing circle'],
        messages: own ? [own.secret] : [],
        leaked: [],
      },
      `the page for ${own?.name ?? 'a stranger'}`,
    )
  }
  const visits = [() => check(ada, [ben]), () => check(ben, [ada]), () => check(undefined, [ada, ben])]
  for (const visit of visits) await visit()
  await Promise.all([...visits, ...visits].map((visit) => visit()))

  const refusal = (api) =>
    api('GET /api/projects/:project', { params: { project: ada.project } }).catch(({ code }) => code)
  t.equal(await refusal(ben.api), 'not_found', 'Ben cannot open Ada’s book')
  t.equal(await refusal(apiClient(`${url}/inkwarden`)), 'unauthenticated', 'nor can a stranger')
})
