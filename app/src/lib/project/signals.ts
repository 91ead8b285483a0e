import type { ProjectSignal } from '@inkwarden/protocol'

export interface SignalHandlers {
  onSignal(signal: ProjectSignal): void
  /** The connection has dropped or could not be made. Another try follows. */
  onDrop(): void
}

const firstWait = 250
const longestWait = 5_000

/** Listens to a project's WebSocket, reconnecting until the returned function is called. */
export function followSignals(projectId: string, { onSignal, onDrop }: SignalHandlers): () => void {
  const url = `${location.origin.replace(/^http/, 'ws')}/ws/projects/${projectId}`
  let socket: WebSocket
  let timer: ReturnType<typeof setTimeout>
  let wait = firstWait

  function connect(): void {
    socket = new WebSocket(url)
    socket.onmessage = ({ data }) => {
      wait = firstWait
      onSignal(JSON.parse(data))
    }
    socket.onclose = () => {
      timer = setTimeout(connect, wait * (0.5 + Math.random()))
      wait = Math.min(wait * 2, longestWait)
      onDrop()
    }
  }

  connect()
  return () => {
    clearTimeout(timer)
    socket.onmessage = socket.onclose = null
    socket.close()
  }
}
