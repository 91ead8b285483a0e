import { createModel, InkwardenError, runAgent } from '@inkwarden/agent-client'
import test from 'tape'
import { modelServer } from '../../../test/support/model-server.js'
import { retryAfterOf } from '#src/providers/failures.js'
import { answer, delta, ofType, refusing, runOnWire, shown } from './wire.js'

const now = { 'retry-after': '0' }
const patient = { model: { retries: undefined } }

test('each refusal has its code', async (t) => {
  for (const [turn, code] of [
    [refusing(401, { message: 'No' }), 'model_key_refused'],
    [
      refusing(403, { code: 403, message: 'm requires moderation. Your input was flagged' }),
      'model_declined',
    ],
    [refusing(429, { code: 'rate_limit_exceeded', message: 'Request too large for m' }), 'context_overflow'],
    [refusing(402, { message: 'No' }), 'model_quota'],
    [refusing(404, "model 'nope' not found"), 'model_not_found'],
    [refusing(404, { type: 'not_found_error', message: 'model: nope' }), 'model_not_found'],
    [{ status: 404, body: '404 page not found' }, 'model_bad_address'],
    [{ headers: { 'content-type': 'text/html' }, body: '<html>Welcome</html>' }, 'model_bad_address'],
    [refusing(400, 'Something else'), 'model_rejected'],
    [refusing(500, 'out of memory'), 'model_failed'],
    [refusing(429, 'Rate limit: context tokens a minute exceeded'), 'model_busy'],
    [{ frames: [{ type: 'error', error: { type: 'overloaded_error', message: 'Wait' } }] }, 'model_busy'],
  ]) {
    t.equal((await runOnWire(() => turn)).error.code, code)
  }
})

test('429 and 529 are retried after Retry-After, a bounded number of times', async (t) => {
  const { text, events } = await runOnWire(
    [refusing(429, 'Slow', now), refusing(529, 'Full', now), answer],
    patient,
  )
  t.equal(text, 'Cold.')
  t.equal(ofType(events, 'activity').filter(({ activity }) => activity === 'retrying').length, 2)
  const { requests, error } = await runOnWire(() => refusing(429, 'Slow', now), patient)
  t.deepEqual([requests.length, error.code], [5, 'model_busy'])
})

test('a spent quota and a long wait are not retried', async (t) => {
  const spent = await runOnWire([refusing(429, { code: 'insufficient_quota', message: 'Pay' }, now)], patient)
  t.deepEqual([spent.requests.length, spent.error.code], [1, 'model_quota'])
  const later = await runOnWire([refusing(429, 'Slow', { 'retry-after': '3600' })], patient)
  t.deepEqual([later.requests.length, later.error.retryAfter], [1, 3600])
})

test('Retry-After is read as seconds or as a date', (t) => {
  t.deepEqual(['7', 'Thu, 01 Jan 1970 00:00:00 GMT', 'soon', null].map(retryAfterOf), [
    7,
    0,
    undefined,
    undefined,
  ])
  t.ok(retryAfterOf('Fri, 01 Jan 2100 00:00:00 GMT') > 3600)
  t.end()
})

test('a retry discards the partial output', async (t) => {
  const { events, messages } = await runOnWire([{ frames: [delta({ content: 'It is w' })] }, answer], patient)
  t.deepEqual([ofType(events, 'retract').length, shown(events), messages.at(-1).text], [1, 'Cold.', 'Cold.'])
})

test('a dead server fails on the first request, naming its address', async (t) => {
  const server = await modelServer([])
  await server.close()
  for (const provider of ['ollama', 'compatible']) {
    let tries = 0
    const counted = (url, init) => (tries++, fetch(url, init))
    const model = createModel({ provider, baseUrl: server.url, model: 'm', fetch: counted })
    const { error } = await runAgent({ model, prompt: 'Hi' })
    t.deepEqual([error.code, tries], ['model_unreachable', 1])
    t.equal(error.message, `No answer from the model server at ${new URL(server.url).host} (ECONNREFUSED).`)
  }
})

test('a coded error from an injected fetch comes through, with no retry', async (t) => {
  const refusal = new InkwardenError('address_refused', 'Not that one.')
  for (const thrown of [refusal, new TypeError('fetch failed', { cause: refusal })]) {
    let tries = 0
    const { error } = await runOnWire([], {
      model: { retries: 3, fetch: () => (tries++, Promise.reject(thrown)) },
    })
    t.deepEqual([error.message, tries], ['Not that one.', 1])
  }
})

test('a key follows no redirect and appears in no message, and no request has cookies', async (t) => {
  const elsewhere = await modelServer([answer])
  t.teardown(elsewhere.close)
  const modes = new Set()
  const model = { apiKey: 'sk-secret', fetch: (url, init) => (modes.add(init.credentials), fetch(url, init)) }
  const moved = { status: 307, headers: { location: `${elsewhere.url}/v1/chat/completions` } }
  t.match((await runOnWire([moved], { model })).error.message, /redirects/)
  t.deepEqual([elsewhere.seen, [...modes]], [[], ['omit']])
  t.match(
    (await runOnWire([refusing(401, 'Bad key sk-secret.')], { model })).error.message,
    /Bad key \[key\]\.$/,
  )
})

test('settings that cannot be right are refused at once, without quoting a secret', (t) => {
  for (const [options, code] of [
    [{ provider: 'toString' }, 'model_bad_address'],
    [{ baseUrl: 'localhost:11434' }, 'model_bad_address'],
    [{ baseUrl: 'http://me:secret@127.0.0.1' }, 'model_bad_address'],
    [{ apiKey: 'secret\nkey' }, 'model_key_refused'],
  ]) {
    t.throws(() => createModel({ provider: 'ollama', model: 'm', ...options }), {
      code,
      message: /^(?![^]*secret)/,
    })
  }
  t.end()
})
