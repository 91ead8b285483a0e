import type { ScriptFinding } from '@inkwarden/protocol'
import { createContext } from 'svelte'
import type { Drafts } from './drafts.svelte'

/** What the beats and edges in a scene's editor ask of it. */
export interface Editing {
  readonly drafts: Drafts
  readonly readonly: boolean
  findingsOn(record: string): ScriptFinding[]
  /** Gives the keyboard to a part's main field once it is drawn. Without a caret, at the end of its text. */
  focus(record: string | undefined, caret?: number): void
}

export const [getEditing, setEditing] = createContext<Editing>()
