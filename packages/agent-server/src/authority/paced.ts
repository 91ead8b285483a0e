import { setImmediate } from 'node:timers/promises'

const turnMilliseconds = 10

/** Works through a whole book's notes, stopping often enough that other people's requests hardly wait. */
export async function paced<Item>(items: Iterable<Item>, work: (item: Item) => unknown): Promise<void> {
  let since = performance.now()
  for (const item of items) {
    work(item)
    if (performance.now() - since < turnMilliseconds) continue
    await setImmediate()
    since = performance.now()
  }
}
