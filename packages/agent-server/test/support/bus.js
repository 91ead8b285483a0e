/** The next message on a database's bus that `wanted` accepts. */
export function nextMessage({ bus }, wanted) {
  return new Promise((resolve) => {
    const unsubscribe = bus.subscribe((message) => {
      if (!wanted(message)) return
      unsubscribe()
      resolve(message)
    })
  })
}

/** What `act` publishes. Messages keep their order, so a marker sent afterwards shows that all have arrived. */
export async function published(database, act) {
  const flush = async () => {
    const runId = crypto.randomUUID()
    const arrived = nextMessage(database, (message) => message.runId === runId)
    await database.bus.publish(database.sql, { type: 'stop', runId })
    await arrived
  }
  await flush()
  const messages = []
  const unsubscribe = database.bus.subscribe((message) => messages.push(message))
  await act()
  await flush()
  unsubscribe()
  return messages.slice(0, -1)
}
