import type { ProjectSignal } from '@inkwarden/protocol'
import { under } from './api-client.js'

export interface SignalHandlers {
  onSignal(signal: ProjectSignal): void
  /** The connection has dropped or could not be made. Another try follows. */
  onDrop?(): void
}

const firstWait = 250
const longestWait = 5_000

/** Listens to a project's WebSocket from a page, reconnecting until the returned function is called. */
export function followSignals(
  url: string,
  projectId: string,
  { onSignal, onDrop }: SignalHandlers,
): () => void {
  const path = under(url, `/ws/projects/${encodeURIComponent(projectId)}`)
  const address = new URL(path, location.href).href.replace(/^http/, 'ws')
  let socket: WebSocket
  let timer: ReturnType<typeof setTimeout>
  let wait = firstWait

  function connect(): void {
    socket = new WebSocket(address)
    socket.onmessage = ({ data }) => {
      wait = firstWait
      onSignal(JSON.parse(data))
    }
    socket.onclose = () => {
      timer = setTimeout(connect, wait * (0.5 + Math.random()))
      wait = Math.min(wait * 2, longestWait)
      onDrop?.()
    }
  }

  connect()
  return () => {
    clearTimeout(timer)
    socket.onmessage = socket.onclose = null
    socket.close()
  }
}
