import type { MenuItem } from '../../ui'

export interface Choice extends MenuItem {
  hint?: string
}

/** A list that is chosen from while the focus stays in the text or field that filters it. */
export class Choices {
  readonly all: Choice[]
  /** Goes back to the first whenever `filter` gives something new. */
  active: number

  constructor(list: () => Choice[], filter: () => unknown) {
    this.all = $derived(list())
    this.active = $derived.by(() => {
      filter()
      return 0
    })
  }

  /** Whether the key was the list's. */
  press({ key, isComposing, shiftKey, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
    const choice = this.all[this.active]
    if (!choice || isComposing || shiftKey || ctrlKey || metaKey || altKey) return false
    const step = { ArrowDown: 1, ArrowUp: this.all.length - 1 }[key]
    if (step !== undefined) this.active = (this.active + step) % this.all.length
    else if (key === 'Enter' || key === 'Tab') choice.onselect()
    else return false
    return true
  }
}
