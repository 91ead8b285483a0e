// What an open tab does besides typing: it follows the project's signals, and fetches what the app would.
import { EventEmitter, once } from 'node:events'
import { setTimeout as delay } from 'node:timers/promises'
import { socketTo } from '../lib/typist.mjs'

/** Calls that come while `work` is under way share one more. */
function coalesced(work, onError) {
  let [last, next] = [Promise.resolve(), undefined]
  return () => (next ??= last = last.then(() => ((next = undefined), work())).catch(onError))
}

export async function openTab(person, projectId, fail) {
  const onError = (error) => socket.readyState <= socket.OPEN && fail(error)
  const project = `/projects/${projectId}`
  const runs = new EventEmitter()
  let { revision } = await person.api(project)
  const catchUp = coalesced(async () => {
    revision = Math.max((await person.api(`${project}/changes?after=${revision}`)).revision, revision)
  }, onError)
  const socket = socketTo(person, `/ws${project}`).on('error', onError)
  socket.on('message', (text) => {
    const signal = JSON.parse(text)
    if (signal.type === 'run') runs.emit(signal.runId, signal)
    if (signal.type !== 'revision' || signal.revision <= revision) return
    if (signal.typed?.after <= revision) revision = signal.revision
    else catchUp()
  })
  await once(socket, 'message')
  const listChats = coalesced(() => delay(1_000).then(() => person.api(`${project}/chats`)), onError)

  return {
    close: () => socket.terminate(),

    /** Sends a message, gives each event to `onEvent` as the chat would show it, and returns the run's last state. */
    async ask(body, onEvent) {
      let { run } = await person.api(`${project}/runs`, body)
      let signalled = true
      const hear = ({ streaming }) => {
        signalled = true
        if (!streaming) listChats()
      }
      runs.on(run.id, hear)
      while (run.state === 'running') {
        if (!signalled) await once(runs, run.id, { signal: AbortSignal.timeout(60_000) })
        signalled = false
        run = await person.api(`/runs/${run.id}?after=${run.length}`)
        run.events.forEach(onEvent)
      }
      runs.off(run.id, hear)
      return run
    },
  }
}
