import { limits, type ImportPreview, type NoteKind, type OutlineRow } from '@inkwarden/protocol'

/** A place where a note can start: a heading that was found, or a paragraph. */
export interface Spot extends Pick<OutlineRow, 'note' | 'paragraph'> {
  at: number
  text: string
  whole: boolean
  wordsBefore: number
}

export interface Row extends Pick<OutlineRow, 'title' | 'kind' | 'depth'> {
  /** Its spot. */
  at: number
}

/** What nests in what. Any other kind of note stays where it is. */
const ranks: Partial<Record<NoteKind, number>> = { folder: 0, chapter: 1, scene: 2 }

/** How an import is divided into notes, as the writer corrects it. Every change can be undone. */
export class Split {
  rows: readonly Row[] = $state.raw([])
  #earlier: (readonly Row[])[] = $state.raw([])
  readonly #preview: ImportPreview
  readonly #spots: Spot[] = []
  readonly #words: number

  constructor(preview: ImportPreview) {
    this.#preview = preview
    let words = 0
    const add = (spot: Omit<Spot, 'at' | 'wordsBefore'>): number =>
      this.#spots.push({ ...spot, at: this.#spots.length, wordsBefore: words }) - 1
    this.rows = preview.notes.map(({ title, kind, depth, paragraphs }, note) => {
      const at = add({ note, text: title, whole: true })
      paragraphs.forEach(({ text, whole, words: more }, paragraph) => {
        add({ note, paragraph, text, whole })
        words += more
      })
      return { at, title, kind, depth }
    })
    this.#words = words
  }

  get changed(): boolean {
    return this.#earlier.length > 0
  }

  get outline(): OutlineRow[] {
    return this.rows.map(({ at, ...row }) => ({
      ...row,
      note: this.#spots[at]!.note,
      paragraph: this.#spots[at]!.paragraph,
    }))
  }

  wordsIn(index: number): number {
    const before = (row?: Row): number => (row ? this.#spots[row.at]!.wordsBefore : this.#words)
    return before(this.rows[index + 1]) - before(this.rows[index])
  }

  spotsIn(index: number): Spot[] {
    return this.#spots.slice(this.rows[index]!.at + 1, this.rows[index + 1]?.at)
  }

  canMerge(index: number): boolean {
    const { note, paragraph } = this.#spots[this.rows[index]!.at]!
    return index > 0 && (paragraph !== undefined || this.#preview.notes[note]!.mergeable)
  }

  canShift(index: number, by: 1 | -1): boolean {
    const depth = this.rows[index]!.depth + by
    return depth >= 0 && depth <= Math.min((this.rows[index - 1]?.depth ?? -1) + 1, limits.binderDepth - 1)
  }

  rename(index: number, title: string): void {
    this.#set(this.rows.with(index, { ...this.rows[index]!, title }))
  }

  /** What was inside it takes its place. */
  merge(index: number): void {
    const staysInside = this.rows[index - 1]!.depth === this.rows[index]!.depth
    const rows = staysInside ? this.rows : this.#shifted(index, -1)
    this.#set(rows.toSpliced(index, 1))
  }

  /** A paragraph that reads like a heading becomes the new note's title. */
  splitAt(index: number, { at, text, whole, paragraph }: Spot): void {
    const { kind, depth } = this.rows[index]!
    const isHeading = whole && text.length <= 80 && /[\p{L}\p{N}]$|^[^.]{1,20}\.$/u.test(text)
    const title = paragraph === undefined || isHeading ? text : 'Untitled'
    const row = {
      at,
      title,
      kind: kind === 'scene' ? kind : ('chapter' as const),
      depth: depth + Number(kind === 'folder'),
    }
    this.#set(this.rows.toSpliced(index + 1, 0, row))
  }

  shift(index: number, by: 1 | -1): void {
    this.#set(this.#shifted(index, by))
  }

  /** A part takes in the chapters that follow it, and a scene goes into the chapter before it. */
  setKind(index: number, kind: NoteKind): void {
    const rows = this.rows.with(index, { ...this.rows[index]!, kind })
    for (let at = index; at < rows.length; at++) {
      const rank = ranks[rows[at]!.kind]
      if (rank === undefined || (at > index && rank === 0)) break
      let above = rows[at - 1]
      // Up through the ancestors of the row before, to the nearest that can hold this one.
      for (let look = at - 1; above && (ranks[above.kind] ?? Infinity) >= rank; look--) {
        const depth: number = above.depth
        if (rank === 0 && above.kind === 'folder') break
        while (look > 0 && rows[look - 1]!.depth >= depth) look--
        above = rows[look - 1]
      }
      const depth = above ? above.depth + Number(rank > 0) : 0
      if (at > index && depth === rows[at]!.depth && rank <= (ranks[kind] ?? 0)) break
      rows[at] = { ...rows[at]!, depth }
    }
    this.#set(rows)
  }

  undo(): void {
    this.rows = this.#earlier.at(-1) ?? this.rows
    this.#earlier = this.#earlier.slice(0, -1)
  }

  /** The rows, with one and all that is inside it moved. */
  #shifted(index: number, by: number): Row[] {
    const next = this.rows.findIndex((row, at) => at > index && row.depth <= this.rows[index]!.depth)
    return this.rows.map((row, at) =>
      at >= index && (next < 0 || at < next) ? { ...row, depth: row.depth + by } : row,
    )
  }

  /** No row can be more than one level inside the row before. */
  #set(rows: readonly Row[]): void {
    let deepest = 0
    this.#earlier = [...this.#earlier, this.rows]
    this.rows = rows.map((row) => {
      const depth = Math.max(0, Math.min(row.depth, deepest, limits.binderDepth - 1))
      deepest = depth + 1
      return depth === row.depth ? row : { ...row, depth }
    })
  }
}
