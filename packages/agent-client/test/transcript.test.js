import { InkwardenError } from '@inkwarden/agent-client'
import { transcriptWriter } from '@inkwarden/agent-client/mcp'
import test from 'tape'

const text = (words) => ({ type: 'text', text: words })
const reply = {
  type: 'reply',
  message: { role: 'assistant', text: 'ab', calls: [] },
  usage: { input: 1, output: 1 },
}
const finish = { type: 'finish', outcome: 'stopped' }

test('text is joined, and a reply resolves once all before it is stored', async (t) => {
  const appended = []
  const writer = transcriptWriter({ from: 5, append: async (...batch) => appended.push(batch) })
  const first = text('a')
  writer.write(first)
  writer.write(text('b'))
  await writer.write(reply)
  t.deepEqual(appended, [[5, [text('ab'), reply]]])
  await writer.write(finish)
  await writer.close()
  t.deepEqual([appended.slice(1), first], [[[7, [finish]]], text('a')])
})

test('a partial answer is stored without waiting for its end', async (t) => {
  let writer
  const stored = await new Promise((resolve) => {
    writer = transcriptWriter({ from: 0, append: async (from, events) => resolve(events) })
    writer.write(text('Once'))
  })
  t.deepEqual(stored, [text('Once')])
  await writer.close()
})

test('a refusal aborts the signal, and what was refused goes again unchanged with the finish', async (t) => {
  const stored = []
  const writer = transcriptWriter({
    from: 0,
    async append(from, events) {
      if (!events.includes(finish)) throw new InkwardenError('run_over', 'Stopped.')
      stored.push(from, events)
    },
  })
  writer.write(text('a'))
  await new Promise((resolve) => writer.signal.addEventListener('abort', resolve))
  t.equal(writer.signal.reason.code, 'run_over')
  writer.write(text('b'))
  await Promise.allSettled([writer.write(reply), writer.write(finish)])
  t.deepEqual(stored, [0, [text('a'), text('b'), reply, finish]])
})
