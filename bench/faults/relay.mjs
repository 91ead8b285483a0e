import { once } from 'node:events'
import { connect, createServer } from 'node:net'

/**
 * A way to one of our own loopback servers that can be cut. `cuts(chunk, isReply)` is asked before each chunk is
 * passed on: if it says yes, the chunk is lost and that connection is dropped at both ends.
 */
export async function relayTo(url, { teardown }) {
  const sockets = new Set()
  const relay = { cuts: () => false, count: 0 }
  const server = createServer((caller) => {
    const callee = connect(new URL(url).port, '127.0.0.1')
    for (const [from, to] of [
      [caller, callee],
      [callee, caller],
    ]) {
      sockets.add(from)
      from.on('error', () => {}).on('close', () => (sockets.delete(from), to.destroySoon()))
      from.on('data', (chunk) => {
        if (!relay.cuts(chunk, from === callee)) return to.write(chunk)
        relay.count++
        from.destroy()
        to.destroy()
      })
    }
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  teardown(() => (server.close(), sockets.forEach((socket) => socket.destroy())))
  return Object.assign(relay, { url: `http://127.0.0.1:${server.address().port}` })
}
