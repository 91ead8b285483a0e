/** Passes a value on at once when all is quiet. In a rush it passes on the latest for each key, once an interval. */
export class Throttle<Key, Value> {
  readonly #waiting = new Map<Key, Value>()
  #timer: NodeJS.Timeout | undefined

  constructor(
    private readonly milliseconds: number,
    private readonly deliver: (values: Value[]) => void,
  ) {}

  put(key: Key, value: Value): void {
    this.#waiting.set(key, value)
    if (!this.#timer) this.#flush()
  }

  /** Delivers what is waiting and leaves no timer behind. */
  stop(): void {
    this.#flush()
    clearTimeout(this.#timer)
  }

  #flush(): void {
    const values = [...this.#waiting.values()]
    this.#waiting.clear()
    clearTimeout(this.#timer)
    this.#timer = values.length > 0 ? setTimeout(() => this.#flush(), this.milliseconds) : undefined
    if (values.length > 0) this.deliver(values)
  }
}
