import { once } from 'node:events'
import { createServer } from 'node:http'
import { text as readText } from 'node:stream/consumers'

const words = (text = '') => text.match(/\S+\s*|\s+/g) ?? []
const tokens = (value) => Math.ceil(JSON.stringify(value).length / 4)

/** For each chat route: its content type, how it writes a frame, and the frames of a turn's text and of its end. */
const dialects = {
  '/api/chat': {
    type: 'application/x-ndjson',
    frame: (frame) => `${JSON.stringify(frame)}\n`,
    word: (content) => ({ message: { role: 'assistant', content }, done: false }),
    ending: (calls, input, output) => [
      ...calls.map((call) => ({ message: { content: '', tool_calls: [{ function: call }] }, done: false })),
      {
        message: { content: '' },
        done: true,
        done_reason: 'stop',
        prompt_eval_count: input,
        eval_count: output,
      },
    ],
  },
  '/v1/chat/completions': {
    type: 'text/event-stream',
    frame: (frame) => `data: ${frame === '[DONE]' ? frame : JSON.stringify(frame)}\n\n`,
    word: (content) => ({ choices: [{ delta: { content } }] }),
    ending: (calls, input, output) => [
      ...calls.map(({ name, arguments: given }, index) => {
        const call = { name, arguments: typeof given === 'string' ? given : JSON.stringify(given) }
        return { choices: [{ delta: { tool_calls: [{ index, id: `call_${index}`, function: call }] } }] }
      }),
      { choices: [{ delta: {}, finish_reason: calls.length > 0 ? 'tool_calls' : 'stop' }] },
      { choices: [], usage: { prompt_tokens: input, completion_tokens: output } },
      '[DONE]',
    ],
  },
}
dialects['/v1/messages'] = dialects['/v1/chat/completions']

/**
 * A model server on loopback, open to every origin, that speaks Ollama's API and OpenAI's.
 *
 * `script` is a list of turns, or a function from a request's body and number to a turn. A turn is one of:
 * - `{text?, calls?: [{name, arguments}], hold?}`: a reply. After the text, the stream stays open until `hold` settles.
 *   The pieces of `paced`, an async iterable, follow the text as they come.
 * - `{frames, hold?}`: exactly these frames, also on Anthropic's route.
 * - `{status?, headers?, body}`: exactly this answer. A list as `body` is written piece by piece.
 *
 * `requests` holds each chat request's body, with its `path` and `headers` and a `closed` promise as hidden properties.
 * `seen` holds every request's method and path. `routes` adds or replaces JSON answers by path; undefined is a 404.
 */
export async function modelServer(script, { model = 'scripted', contextTokens = 32_768, routes } = {}) {
  const requests = []
  const seen = []
  const answers = {
    '/api/version': { version: '0.24.0' },
    '/api/tags': { models: [{ name: model, details: { parameter_size: '8.0B' } }] },
    '/api/ps': { models: [{ name: model, context_length: contextTokens }] },
    '/api/show': {
      capabilities: ['completion', 'tools'],
      model_info: {
        'general.architecture': 'llama',
        'general.parameter_count': 8e9,
        'llama.context_length': contextTokens,
      },
    },
    '/v1/models': { data: [{ id: model, context_length: contextTokens }] },
    ...routes,
  }

  function answer(response, { status = 200, headers, body = '' }) {
    response.writeHead(status, { 'content-type': 'application/json', ...headers })
    if (!Array.isArray(body)) return response.end(typeof body === 'string' ? body : JSON.stringify(body))
    for (const piece of body) response.write(piece)
    response.end()
  }

  async function chat(dialect, body, response) {
    const index = requests.push(body) - 1
    const turn = typeof script === 'function' ? await script(body, index) : script[index]
    if (!turn)
      return answer(response, { status: 400, body: { error: `The script has no turn ${index + 1}.` } })
    if (turn.status || turn.body !== undefined) return answer(response, turn)
    const { text, paced = [], calls = [], frames, hold } = turn
    const send = (all) => all.forEach((frame) => response.write(dialect.frame(frame)))
    response.writeHead(200, { 'content-type': dialect.type })
    send(frames ?? words(text).map(dialect.word))
    for await (const piece of paced) send([dialect.word(piece)])
    await hold
    if (!frames) send(dialect.ending(calls, tokens(body), tokens([text, calls])))
    response.end()
  }

  const server = createServer(async (request, response) => {
    const path = request.url.split('?')[0]
    seen.push(`${request.method} ${path}`)
    response.setHeader('access-control-allow-origin', '*')
    response.setHeader('access-control-allow-headers', 'authorization, content-type')
    if (request.method === 'OPTIONS') return response.writeHead(204).end()
    try {
      const sent = await readText(request)
      const body = sent ? JSON.parse(sent) : {}
      if (dialects[path]) {
        const closed = once(response, 'close')
        Object.defineProperties(body, {
          path: { value: path },
          headers: { value: request.headers },
          closed: { value: closed },
        })
        return await chat(dialects[path], body, response)
      }
      const found = typeof answers[path] === 'function' ? answers[path](body) : answers[path]
      answer(response, found ? { body: found } : { status: 404, body: '404 page not found' })
    } catch (error) {
      if (response.headersSent) response.destroy()
      else answer(response, { status: 400, body: { error: `The script failed: ${error.message}` } })
    }
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    seen,
    async close() {
      server.close()
      server.closeAllConnections()
      await once(server, 'close')
    },
  }
}
