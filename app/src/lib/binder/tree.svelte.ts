import type { Note } from '@inkwarden/protocol'
import { Preference } from '../preference.svelte'
import type { Project } from '../project/project.svelte'

export interface TreeRow {
  note: Note
  level: number
  position: number
  siblings: number
  /** Undefined when it has nothing inside. */
  expanded: boolean | undefined
}

/** Letters typed within this time of each other spell one title. */
const spellingMilliseconds = 700

/** Which of the binder's rows show, and where the keys lead among them, after the WAI-ARIA tree pattern. */
export class Tree {
  readonly rows: TreeRow[]
  readonly #collapsed: Preference<Record<string, boolean>>
  readonly #project: Project
  #spelled = { text: '', at: 0 }

  constructor(project: Project) {
    this.#project = project
    this.#collapsed = new Preference(`collapsed:${project.id}`, {})
    this.rows = $derived(this.#rowsUnder(null, 1))
  }

  setExpanded(id: string, expanded: boolean): void {
    const { [id]: wasCollapsed = false, ...others } = this.#collapsed.value
    if (wasCollapsed === expanded) this.#collapsed.value = expanded ? others : { ...others, [id]: true }
  }

  reveal(note: Note): void {
    for (const { id } of this.#project.story.ancestors(note)) this.setExpanded(id, true)
  }

  /** Acts on a key pressed on `row`. Returns the note to focus, or undefined if the key is not the tree's. */
  press({ key, timeStamp }: KeyboardEvent, row: TreeRow): string | undefined {
    const { note, expanded } = row
    const index = this.rows.indexOf(row)
    const at = (position: number): string => this.rows[position]?.note.id ?? note.id
    switch (key) {
      case 'ArrowDown':
        return at(index + 1)
      case 'ArrowUp':
        return at(index - 1)
      case 'Home':
        return at(0)
      case 'End':
        return at(this.rows.length - 1)
      case 'ArrowRight':
        this.setExpanded(note.id, true)
        return expanded ? at(index + 1) : note.id
      case 'ArrowLeft':
        if (!expanded) return note.parent ?? note.id
        this.setExpanded(note.id, false)
        return note.id
      default:
        return key.length === 1 ? (this.#spell(key, timeStamp, index) ?? note.id) : undefined
    }
  }

  /** Whether a space would go on with a title rather than open the note. */
  isSpelling({ timeStamp }: KeyboardEvent): boolean {
    return this.#spelled.text !== '' && timeStamp - this.#spelled.at < spellingMilliseconds
  }

  #spell(letter: string, at: number, index: number): string | undefined {
    const earlier = at - this.#spelled.at < spellingMilliseconds ? this.#spelled.text : ''
    const text = earlier + letter.toLowerCase()
    this.#spelled = { text, at }
    const from = earlier ? index : index + 1
    const around = [...this.rows.slice(from), ...this.rows.slice(0, from)]
    return around.find(({ note }) => note.title.toLowerCase().startsWith(text))?.note.id
  }

  #rowsUnder(parent: string | null, level: number): TreeRow[] {
    const { story } = this.#project
    return story.children(parent).flatMap((note, index, { length }) => {
      const expanded = story.children(note.id).length > 0 ? !this.#collapsed.value[note.id] : undefined
      const row = { note, level, position: index + 1, siblings: length, expanded }
      return expanded ? [row, ...this.#rowsUnder(note.id, level + 1)] : [row]
    })
  }
}
