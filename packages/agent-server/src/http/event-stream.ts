import type { Response } from 'express'

/** Asks a proxy to pass each event on as it comes. */
const streamHeaders = { 'Content-Type': 'text/event-stream', 'X-Accel-Buffering': 'no' }
const heartbeatMilliseconds = 15_000

/**
 * Answers with what `work` reports, as server-sent events. Until the first of them it can still refuse as any route
 * does. From then on a comment goes out now and then, so that no proxy takes a slow model for a dead connection.
 */
export async function streamEvents<Event>(
  response: Response,
  work: (report: (event: Event) => void) => Promise<void>,
): Promise<void> {
  const heartbeat = setInterval(() => response.headersSent && response.write(':\n\n'), heartbeatMilliseconds)
  try {
    await work((event) => {
      if (!response.headersSent) response.writeHead(200, streamHeaders)
      response.write(`data: ${JSON.stringify(event)}\n\n`)
    })
  } finally {
    clearInterval(heartbeat)
  }
  response.end()
}
