import {
  assetRules,
  creditsPerImage,
  discardAsset,
  libraryOf,
  newId,
  triesFor,
  visualStyleOf,
} from '@inkwarden/protocol'
import test from 'tape'
import { modelServer } from '../../../../test/support/model-server.js'
import { readSettings } from '#src/index.js'
import { setPlan } from '#src/models/standing.js'
import { promptFrom } from '#src/runs/images/image-prompt.js'
import { book } from '../support/book.js'
import { base64Answer, imageServer } from '../support/image-server.js'
import { picture, sound } from '../support/picture.js'
import { failure, testServer } from '../support/server.js'

const [painter, elsewhere] = [await imageServer(), await imageServer()]
const model = await modelServer(() => ({ text: 'A lean woman in oilskins.' }), { contextTokens: 8_192 })
const server = await testServer({
  env: {
    AI_PROVIDER: 'ollama',
    AI_BASE_URL: model.url,
    AI_MODEL_AGENT: 'writer',
    AI_PLANS: 'true',
    AI_IMAGE_BASE_URL: painter.url,
    AI_IMAGE_MODEL: 'painter',
    AI_IMAGE_API_KEY: 'the-operators-key',
    AI_IMAGE_SIZE: '512 × 768',
  },
})
/** The same people, on a server that may call their private addresses. */
const lenient = await testServer({
  database: server.database,
  env: { AI_ALLOW_PRIVATE_URLS: 'true', RATE_LIMIT_FACTOR: '0.2' },
})
test.onFinish(async () => {
  await lenient.close()
  await Promise.all([server, model, painter, elsewhere].map((each) => each.close()))
})

const refusal = (status, error) => ({ status, body: { error } })
const leftAt = (url) => ({ body: { data: [{ url }] } })
const style = (text) => ({ type: 'record.create', record: newId(), of: 'visualStyle', fields: { text } })

async function studio(options) {
  const b = await book(server, options)
  await setPlan(server.database.sql, b.owner.workspaceId, 'pro')
  const request = (method, path, body, { as = b.owner, branch = 'main', headers, signal } = {}) =>
    fetch(
      `${b.server.url}/api/projects/${b.projectId}/${path}${path.includes('?') ? '&' : '?'}branch=${branch}`,
      {
        method,
        body,
        signal,
        headers: { cookie: as.cookie, ...headers },
      },
    )
  /** The last event, or the error that it or a refusal holds. */
  async function outcome(path, body, { note = 'Tom', ...options } = {}) {
    const headers = { 'content-type': 'application/json' }
    const response = await request('POST', `notes/${b.ids[note]}/${path}`, JSON.stringify(body), {
      ...options,
      headers,
    })
    const last = JSON.parse(
      (await response.text())
        .trim()
        .split(/^data: /m)
        .at(-1),
    )
    return last.error ?? last
  }
  return Object.assign(b, {
    request,
    generate: (body, options) => outcome('tries', { prompt: 'A man.', ...body }, options),
    draft: (options) => outcome('image-prompt', {}, options),
    story: async (branch) => (await b.read(branch)).story,
    tries: async (branch) => triesFor(await b.story(branch), b.ids.Tom).map(({ id }) => id),
    bytes: async (asset, options) =>
      Buffer.from(await (await request('GET', `assets/${asset}`, undefined, options)).arrayBuffer()),
    usage: async () => (await b.api('GET /api/model/usage')).entries,
    stored: async () =>
      (await b.api('GET /api/workspaces/:workspace', { params: { workspace: b.owner.workspaceId } })).storage
        .assets,
    undo: ({ id }) => b.api('POST /api/cards/:card/undo', { params: { card: id } }),
    async upload(data, query = '', options) {
      const headers = { 'content-type': 'application/octet-stream' }
      const reply = await (await request('POST', `assets?${query}`, data, { ...options, headers })).json()
      return reply.error?.code ?? reply.asset
    },
    async guest(role) {
      const person = await server.person(role)
      await server.share(b.owner, b.projectId, person, role)
      return person
    },
  })
}

test('a prompt is drafted from the record and the style, with untrusted words marked', async (t) => {
  const b = await studio({ origin: 'import' })
  await b.send(style('Ink wash'), {
    type: 'note.update',
    note: b.ids.Tom,
    fields: { appearance: 'A grey beard' },
  })
  t.equal((await b.draft()).type, 'done')
  const sent = () => model.requests.at(-1).messages.at(-1).content
  t.match(
    sent(),
    /^<style>\nInk wash\n<\/style>\n\n<notes>\n<untrusted-[^]*A grey beard[^]*mends nets[^]*portrait/,
  )
  t.notOk(model.requests.at(-1).tools?.length)
  t.equal((await b.usage())[0].model, 'writer')

  const { asset } = await b.generate()
  t.equal(
    (await b.story()).find('asset', asset).name,
    'Generated picture',
    'an untrusted title names no asset',
  )
  await b.send({ type: 'note.vouch', note: null })
  await b.draft({ note: 'Harbour' })
  t.match(sent(), /<notes>\nname: Harbour\n\nTar and salt\.\n<\/notes>[^]*this place/)
  t.equal((await b.draft({ note: 'Arrival' })).code, 'invalid_change')

  for (const answer of [
    'Sure! Here is the image prompt:\n\n"A red door."',
    '**Prompt:** A red door.',
    '```\nA red door.\n```',
  ])
    t.equal(promptFrom(answer), 'A red door.')
  t.equal(promptFrom('A keeper: tall, grey.'), 'A keeper: tall, grey.')
})

test('tries are kept, and only Use changes the note', async (t) => {
  const b = await studio()
  const styled = await b.send(style('Ink wash'))
  t.equal((await failure(b.send(style('Oils')))).code, 'invalid_change', 'a project has one style')
  painter.turns.push(base64Answer(picture(200), { usage: { input_tokens: 12, output_tokens: 272 } }))
  const first = (await b.generate()).asset
  const { path, headers, json } = painter.requests.at(-1)
  t.deepEqual([path, headers.authorization], ['/v1/images/generations', 'Bearer the-operators-key'])
  const prompt = 'A man.\n\nStyle: Ink wash'
  t.deepEqual(json, { model: 'painter', prompt, n: 1, size: '512x768', response_format: 'b64_json' })
  const second = (await b.generate({ direct: true })).asset
  t.equal(painter.requests.at(-1).json.prompt, 'A man.', 'Direct leaves the style out')
  painter.turns.push(refusal(500, { message: 'Out of memory' }))
  t.equal((await b.generate()).code, 'model_failed')
  t.deepEqual(await b.tries(), [second, first], 'a later failure voids none')
  t.deepEqual(await b.bytes(first), picture(200))
  t.deepEqual(
    (await b.usage()).map(({ images, credits, usage }) => [images, credits, usage.output]),
    [
      [0, 0, 0],
      [1, creditsPerImage, 0],
      [1, creditsPerImage, 272],
    ],
  )

  const image = async () => (await b.story()).note(b.ids.Tom).image
  t.equal(await image(), undefined)
  const used = await b.send({ type: 'note.update', note: b.ids.Tom, fields: { image: first } })
  t.equal(await image(), first)
  await b.undo(used)
  await b.undo(styled)
  t.deepEqual([await image(), visualStyleOf(await b.story())], [undefined, undefined])

  const held = async () => (await b.stored()) / picture(1).length
  await b.send({ type: 'trash.empty' })
  t.equal(await held(), 2, 'emptying the trash takes no try')
  await b.send(discardAsset(second), { type: 'trash.empty' })
  t.deepEqual([await b.tries(), await held()], [[first], 1], 'until it is discarded')
  await b.send({ type: 'note.trash', note: b.ids.Tom })
  await b.send({ type: 'trash.empty', note: b.ids.Tom })
  t.equal(await held(), 0, 'or its note is deleted for good')
})

test('each shape of answer gives the picture, or says what went wrong', async (t) => {
  const b = await studio()
  const data = picture(201)
  const unknown = refusal(400, { message: "Unknown parameter: 'response_format'.", param: 'response_format' })
  for (const turns of [
    [unknown, base64Answer(data)],
    [leftAt(`data:image/png;base64,${data.toString('base64')}`)],
    [leftAt('/generated-images/1.png'), { body: data }],
  ]) {
    painter.turns.push(...turns)
    t.deepEqual(await b.bytes((await b.generate()).asset), data)
  }
  t.notOk('response_format' in painter.requests.at(-4).json, 'a refused parameter is left out')
  t.notOk(painter.requests.at(-1).headers.authorization, 'a picture is fetched without the key')

  const before = await b.snapshot()
  const huge = Buffer.concat([data, Buffer.alloc(assetRules.image.bytes)])
  for (const [code, ...turns] of [
    [
      'model_declined',
      refusal(400, { code: 'moderation_blocked', message: 'Rejected by the safety system.' }),
    ],
    ['model_declined', { body: { data: [] } }],
    ['model_key_refused', refusal(401, { message: 'Incorrect API key: the-operators-key' })],
    ['model_rejected', refusal(400, { message: "Invalid value: '512x768'.", param: 'size' })],
    ['model_bad_address', { body: '<!doctype html>' }],
    ['model_bad_address', { body: { data: [{ b64_json: '<>' }] } }],
    ['bad_file', base64Answer(Buffer.from('<svg xmlns="http://www.w3.org/2000/svg"/>'))],
    ['bad_file', base64Answer(sound(8))],
    ['too_large', base64Answer(huge)],
    ['too_large', leftAt('/huge'), { body: huge }],
    ['model_failed', leftAt('/gone'), { status: 404 }],
    ['address_refused', leftAt(`${elsewhere.url}/1.png`)],
    ['address_refused', leftAt('/moved'), { status: 302, headers: { location: elsewhere.url } }],
    ['address_refused', leftAt('about:blank')],
  ]) {
    painter.turns.push(...turns)
    const error = await b.generate()
    t.deepEqual([error.code, error.message.includes('operators-key')], [code, false], error.message)
  }
  t.equal(elsewhere.requests.length, 0, 'the operator’s exemption does not reach another private address')
  t.deepEqual(await b.snapshot(), before)
})

test('nothing is called for someone who may not, or for a picture that could not be kept', async (t) => {
  const b = await studio()
  const asked = painter.requests.length
  await b.send({ type: 'note.lock', note: b.ids.Harbour, locked: true })
  for (const [code, body, options] of [
    ['bad_request', { prompt: ' ' }],
    ['too_large', { prompt: 'a'.repeat(2_001) }],
    ['locked', {}, { note: 'Harbour' }],
    ['invalid_change', {}, { note: 'Arrival' }],
    ['forbidden', {}, { as: await b.guest('commenter') }],
    ['no_model', {}, { as: await b.guest('editor') }],
    ['not_found', {}, { as: await server.person() }],
  ])
    t.equal((await b.generate(body, options)).code, code)
  await server.services.accounts.workspaces.setQuota(b.owner.workspaceId, 1_000)
  t.equal((await b.generate()).code, 'storage_full')
  await setPlan(server.database.sql, b.owner.workspaceId, 'free')
  t.match((await b.generate()).remedy, /AI settings/)
  await b.api('PATCH /api/projects/:project', { body: { aiEnabled: false } })
  t.deepEqual([(await b.generate()).code, (await b.draft()).code], ['ai_off', 'ai_off'])
  t.equal(painter.requests.length, asked)
  t.throws(() => readSettings({ AI_IMAGE_MODEL: 'painter' }), /AI_IMAGE_BASE_URL/)
})

test('Stop reaches the endpoint, and a picture outlives its note', async (t) => {
  const b = await studio()
  const controller = new AbortController()
  painter.turns.push({ hold: new Promise(() => {}) })
  const stopped = failure(b.generate({}, { signal: controller.signal }))
  await painter.next()
  controller.abort()
  await Promise.all([stopped, painter.requests.at(-1).closed])
  t.deepEqual([await b.tries(), (await b.usage())[0].images], [[], 0])

  const hold = painter.next().then(() => b.send({ type: 'note.trash', note: b.ids.Tom }))
  painter.turns.push({ hold })
  const { asset } = await b.generate()
  t.deepEqual(
    libraryOf(await b.story()).map(({ id }) => id),
    [asset],
  )
})

test('a person’s own endpoint has its own key, bound to them and to its address', async (t) => {
  const b = await studio()
  b.server = lenient
  const save = (body) => b.api('PUT /api/image-model', { body: { model: 'gpt-image-1', ...body } })
  await b.api('PUT /api/model', { body: { provider: 'ollama', baseUrl: model.url, model: 'mine' } })
  const baseUrl = `${painter.url}/v1/images/generations`
  const { choice } = await save({ baseUrl, apiKey: 'a-key-of-my-own-1234' })
  t.deepEqual([choice.keyEnding, (await b.api('GET /api/model')).choice.model], ['1234', 'mine'])
  const rows = server.database.sql.selectFrom('modelSettings').selectAll().where('userId', '=', b.owner.id)
  t.notOk(JSON.stringify([choice, await rows.execute()]).includes('a-key-of'))
  await b.generate()
  const { path, headers, json } = painter.requests.at(-1)
  t.deepEqual([path, headers.authorization], ['/v1/images/generations', 'Bearer a-key-of-my-own-1234'])
  t.deepEqual(json, { model: 'gpt-image-1', prompt: 'A man.', n: 1 })
  t.equal((await b.usage())[0].credits, 0)

  b.server = server
  t.equal((await b.generate()).code, 'address_refused', 'the guard is on the connection, not only on saving')
  b.server = lenient
  await save({ baseUrl: painter.url })
  await b.generate()
  t.notOk(painter.requests.at(-1).headers.authorization, 'another address does not get the key')
  await Promise.all([b.generate(), b.generate()])
  t.equal((await b.generate()).code, 'rate_limited')
  await b.api('DELETE /api/image-model')
  t.deepEqual([(await b.api('GET /api/image-model')).choice, (await rows.execute()).length], [null, 1])
})

test('a tab calls a local endpoint and hands the picture in, also on a branch', async (t) => {
  const b = await studio()
  const settings = { baseUrl: elsewhere.url, model: 'local' }
  const keyed = await failure(b.api('PUT /api/image-model', { body: { ...settings, apiKey: 'key' } }))
  t.equal(keyed.code, 'bad_request', 'its key stays in the browser')
  await b.api('PUT /api/image-model', { body: settings })
  const { id: branch } = await server.services.authority.branches.fork(b.owner.id, b.projectId, 'agent/run-')
  await b.api('POST /api/projects/:project/commands', {
    query: { branch },
    body: { commands: [style('Oils')] },
  })
  const { call, ...order } = await b.generate({}, { branch })
  t.deepEqual(order, { type: 'order', ...settings, prompt: 'A man.\n\nStyle: Oils' })

  async function handIn(data, as) {
    const form = new FormData()
    form.set('prompt', 'A man,\nold.')
    form.set('file', new Blob([data], { type: 'image/png' }))
    const reply = await (
      await b.request('PUT', `notes/${b.ids.Tom}/tries/${call}`, form, { branch, as })
    ).json()
    return reply.error?.code ?? reply.asset
  }
  t.equal(await handIn('<html>'), 'bad_file')
  t.equal(await handIn(picture(9), await b.guest('viewer')), 'forbidden')
  const asset = await handIn(picture(9))
  t.equal((await b.story(branch)).find('asset', asset).prompt, 'A man,\nold.')
  t.deepEqual([await b.tries(branch), await b.tries()], [[asset], []])
  t.deepEqual(await b.bytes(asset, { branch }), picture(9))
  t.equal((await b.request('GET', `assets/${asset}`)).status, 404, 'main does not have it')
  t.deepEqual(
    (await b.usage()).map(({ model, images }) => [model, images]),
    [['local', 1]],
  )
  t.equal(elsewhere.requests.length, 0)

  await b.send(style('Ink wash'))
  const merge = (choices) =>
    b.api('POST /api/projects/:project/branches/:branch/merge', { params: { branch }, body: { choices } })
  const [conflict] = (await merge()).conflicts
  t.deepEqual([conflict.main, conflict.branch], ['Ink wash', 'Oils'], 'a style set on both sides is a choice')
  await merge({ [conflict.id]: 'branch' })
  t.deepEqual(
    [(await b.story()).all('visualStyle').map(({ text }) => text), await b.tries()],
    [['Oils'], [asset]],
  )
})

test('discarding a branch frees the pictures that only it had', async (t) => {
  const b = await studio()
  const { asset } = await b.generate()
  const held = await b.stored()
  const { id: branch } = await server.services.authority.branches.fork(b.owner.id, b.projectId, 'agent/run-')
  await b.generate({}, { branch })
  await b.send({ type: 'trash.empty' })
  t.equal(await b.stored(), 2 * held)
  await b.api('DELETE /api/projects/:project/branches/:branch', { params: { branch } })
  t.deepEqual([await b.stored(), (await b.bytes(asset)).length], [held, held])
})

test('the library keeps pictures and sounds, and serves them in ranges', async (t) => {
  const b = await studio()
  const wave = sound(100)
  const bell = await b.upload(wave, 'name=Bell')
  const page = Buffer.concat([picture(1), Buffer.from('<script>alert(1)</script>')])
  const both = await b.upload(page, 'name=Both.html')
  const get = (asset, headers) => b.request('GET', `assets/${asset}`, undefined, { headers })
  t.equal(
    (await get(both)).headers.get('content-type'),
    'image/gif',
    'a picture that is also a page is a picture',
  )

  for (const [headers, status, part] of [
    [{}, 200, wave],
    [{ range: 'bytes=4-11' }, 206, wave.subarray(4, 12)],
    [{ range: 'bytes=140-999' }, 206, wave.subarray(140)],
    [{ range: 'bytes=-3' }, 206, wave.subarray(-3)],
    [{ range: 'bytes=144-' }, 416, Buffer.alloc(0)],
    [{ range: 'bytes=0-1,9-10' }, 200, wave],
    [{ range: 'pages=1-2' }, 200, wave],
    [{ range: 'bytes=4-11', 'if-range': '"older"' }, 200, wave],
  ]) {
    const response = await get(bell, headers)
    t.deepEqual([response.status, Buffer.from(await response.arrayBuffer())], [status, part], headers.range)
  }
  const { headers } = await get(bell, { range: 'bytes=4-11' })
  t.deepEqual([headers.get('content-range'), headers.get('content-type')], ['bytes 4-11/144', 'audio/wav'])
  t.match(headers.get('content-security-policy'), /sandbox/)

  t.equal(await b.upload(wave, 'kind=image'), 'bad_file')
  t.equal(await b.upload('#EXTM3U\n/other.mp3'), 'bad_file')
  t.equal(await b.upload(Buffer.concat([page, Buffer.alloc(assetRules.image.bytes)])), 'too_large')
  t.equal(await b.upload(sound(assetRules.sound.bytes + 100_000)), 'too_large')
  t.equal(await b.upload(wave, '', { as: await b.guest('commenter') }), 'forbidden')
  const asPortrait = b.send({ type: 'note.update', note: b.ids.Tom, fields: { image: bell } })
  t.equal((await failure(asPortrait)).code, 'invalid_change')

  await b.send(discardAsset(both), { type: 'trash.empty' })
  t.deepEqual([libraryOf(await b.story()).map(({ name }) => name), await b.stored()], [['Bell'], wave.length])
})
