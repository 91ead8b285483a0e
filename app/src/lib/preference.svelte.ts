/** A reactive JSON value that this browser remembers. Where storage is blocked or full, it lasts until reload. */
export class Preference<Value> {
  readonly #key: string
  #value: Value

  constructor(name: string, initial: Value) {
    this.#key = `inkwarden:${name}`
    this.#value = $state.raw(this.#stored() ?? initial)
  }

  get value(): Value {
    return this.#value
  }

  set value(value: Value) {
    this.#value = value
    try {
      localStorage.setItem(this.#key, JSON.stringify(value))
    } catch {
      // It is still held in memory.
    }
  }

  #stored(): Value | null {
    try {
      return JSON.parse(localStorage.getItem(this.#key) ?? 'null')
    } catch {
      return null
    }
  }
}
