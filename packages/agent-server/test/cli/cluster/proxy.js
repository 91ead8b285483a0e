import { importLimits } from '@inkwarden/protocol'
import test from 'tape'
import { Agent, request } from 'undici'
import { bareSocket } from '../../collab/clients.js'
import { promised } from '../../support/jobs.js'
import { site } from '../../support/nginx.js'
import { failure } from '../../support/server.js'
import { front, newBook, one, scrape, script, two, withNginx } from './stage.js'

/** Only Linux answers on the whole of 127.0.0.0/8. */
const fromElsewhere = { skip: withNginx.skip || process.platform !== 'linux' }

test('nginx passes Host and large bodies on, and keeps the metrics in', withNginx, async (t) => {
  const b = await newBook(t)
  const { body } = await request(`${front.url}/api/session`, { headers: { host: 'elsewhere.example' } })
  t.match((await body.json()).error.message, /“elsewhere.example”/)
  const tooMuch = await failure(b.send({ type: 'note.create', title: 'x'.repeat(9_000_000) }))
  t.equal(tooMuch.code, 'too_large', 'the refusal is Inkwarden’s')
  t.ok(/client_max_body_size (\d+)m/.exec(site)[1] * 2 ** 20 > importLimits.upload)
  t.equal((await scrape(front)).status, 404)
})

test('a stream comes through nginx while the model is still writing', withNginx, async (t) => {
  const b = await newBook(t)
  script.play = () => ({ text: 'The tide turned', hold: promised() })
  const response = await b.stream(front, 'Arrival', 'inline', { action: 'continue', before: 'The ferry' })
  let heard = ''
  for await (const text of response.body.pipeThrough(new TextDecoderStream()))
    if ((heard += text).includes('turned')) break
  t.match(heard, /tide/)
})

test('only the trusted proxy can say who a request or a socket is from', fromElsewhere, async (t) => {
  const b = await newBook(t)
  const headers = { cookie: b.owner.cookie, 'x-forwarded-for': '127.0.0.9' }
  for (const [{ url }, localAddress] of [
    [front, '127.0.0.2'],
    [one, '127.0.0.3'],
  ]) {
    const dispatcher = new Agent({ localAddress })
    await (await request(`${url}/api/session`, { headers, dispatcher })).body.dump()
    await dispatcher.close()
    const socket = bareSocket(t, url, `/ws/projects/${b.projectId}`, b.owner, { localAddress, headers })
    await socket.until(() => socket.messages.length > 0)
    socket.close()
    for (const kind of ['request', 'socket']) {
      const line = new RegExp(`"ip":"${localAddress}","msg":"${kind}"`)
      t.ok(await Promise.any([one.printed(line), two.printed(line)]), `${kind} from ${localAddress}`)
    }
  }
})
