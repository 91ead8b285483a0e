import { createContext, type Snippet } from 'svelte'

export interface Point {
  x: number
  y: number
}

/** Something on a board, placed by its top left corner. */
export interface Piece extends Point {
  id: string
  name: string
}

/** A line between two pieces. */
export interface Tie {
  id: string
  from: string
  to: string
  /** What it means, in a sentence. */
  name: string
  /** One is drawn midway. Of two, each is drawn near its own end. */
  labels: string[]
  /** Small print under its label. */
  detail?: string
  style?: 'arrow' | 'dashed'
  /** Marks a problem with it. */
  tone?: 'warning' | 'danger'
  /** How far it bows to its left. Absent: just enough to keep clear of others between the same pieces. */
  bow?: number
  /** The share of its way at which a lone label stands. Absent: half. */
  along?: number
}

/** What a board's nodes and edges ask of it. */
export interface BoardContext {
  readonly editable: boolean
  readonly body: Snippet<[id: string]>
  name(id: string): string
  showMenu(id: string, anchor: HTMLElement): void
  chooseTie(id: string): void
}

export const [getBoard, setBoard] = createContext<BoardContext>()
