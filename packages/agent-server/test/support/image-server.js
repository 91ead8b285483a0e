import { once } from 'node:events'
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'
import { picture } from './picture.js'

export const base64Answer = (data, rest) => ({
  body: { data: [{ b64_json: data.toString('base64') }], ...rest },
})

/**
 * An images API on loopback, open to every origin. Each request takes the next of `turns`, `{status?, headers?, body?,
 * hold?}`, or else gets a picture as wide as its number. `requests` holds each one's path, headers and JSON, and a
 * `closed` promise. `next()` resolves when another has come.
 */
export async function imageServer() {
  const [turns, requests] = [[], []]
  const server = createServer(async (request, response) => {
    response.setHeader('access-control-allow-origin', '*')
    response.setHeader('access-control-allow-headers', 'authorization, content-type')
    if (request.method === 'OPTIONS') return response.end()
    const json = JSON.parse((await text(request)) || 'null')
    requests.push({ path: request.url, headers: request.headers, json, closed: once(response, 'close') })
    const turn = { ...base64Answer(picture(requests.length)), ...turns.shift() }
    server.emit('asked')
    await turn.hold
    const isJson = typeof turn.body === 'object' && !Buffer.isBuffer(turn.body)
    response.writeHead(turn.status ?? 200, turn.headers).end(isJson ? JSON.stringify(turn.body) : turn.body)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    turns,
    requests,
    next: () => once(server, 'asked'),
    close: () => server.close().closeAllConnections(),
  }
}
