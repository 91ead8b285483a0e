import { Schema, type MarkSpec, type NodeSpec } from 'prosemirror-model'

/*
 * A note is a flat list of blocks. Headings, quotes and list items are paragraphs with a `style`, as in a
 * word processor. Yjs cannot change an element's type or parent without copying it, which loses keystrokes
 * in flight; changing an attribute loses nothing.
 */

/** The Y.XmlFragment that holds a note's text. */
export const fragmentName = 'text'

/**
 * The Y.Map whose keys are the ids of suggestions that have been decided or undone. Typing that races the
 * removal of a mark can leave that mark on the rest of the paragraph; a mark with such an id means nothing.
 */
export const closedName = 'closed'

/** Reading a Y.Doc deletes nodes that the reader's schema lacks, so the server refuses editors on another version. */
export const schemaVersion = 1

export const blockStyles = ['body', 'heading1', 'heading2', 'heading3', 'quote', 'bullet', 'number'] as const
export type BlockStyle = (typeof blockStyles)[number]

/** Which ledger operation put this here, and whether the words are a model's. */
export interface Authored {
  op: string
  ai: boolean
}

export interface Suggestion {
  id: string
  /** Such as `AI, for Ada`. */
  by: string
}

/**
 * A suggestion on a block is about where the block starts; its text is marked separately. With neither field
 * the whole block is suggested for insertion or deletion, and it stays if a person has typed in it.
 */
export interface BlockSuggestion extends Suggestion {
  /** A split (as `insertion`) or a join (as `deletion`): without this start, the text runs on from the block before. */
  joins?: true
  /** As `insertion`: the block is not new, only its style is. This is the style that rejecting brings back. */
  was?: { style: BlockStyle; indent: number }
}

/** Yjs keeps no marks on nodes, so nodes carry the same facts as attributes: `Authored`, `Suggestion`, `Suggestion`. */
const tracked = { authored: { default: null }, insertion: { default: null }, deletion: { default: null } }

/** The marks and node attributes that the editor must keep off anything a person types or pastes. */
export const trackingNames = ['authored', 'insertion', 'deletion'] as const

export const nodeSpecs = {
  doc: { content: 'block+' },
  /** `reveal` holds it back from a horizon: until the release with that id, or `never`. */
  paragraph: {
    group: 'block',
    content: 'inline*',
    attrs: {
      id: { default: null },
      style: { default: 'body' },
      indent: { default: 0 },
      reveal: { default: null },
      ...tracked,
    },
  },
  sceneBreak: { group: 'block', atom: true, attrs: { id: { default: null }, ...tracked } },
  text: { group: 'inline' },
  hardBreak: { group: 'inline', inline: true, selectable: false, attrs: tracked },
  /** Holds inline Markdown. As an attribute it would be one value, of which Yjs keeps only one person's. */
  footnote: {
    group: 'inline',
    inline: true,
    atom: true,
    isolating: true,
    content: 'text*',
    marks: '',
    attrs: tracked,
  },
} satisfies Record<string, NodeSpec>

export const markSpecs = {
  link: { inclusive: false, attrs: { href: {} } },
  noteLink: { inclusive: false, attrs: { note: {} } },
  bold: {},
  italic: {},
  underline: {},
  strike: {},
  highlight: {},
  authored: { inclusive: false, attrs: { op: {}, ai: {} } },
  insertion: { inclusive: false, attrs: { id: {}, by: {} } },
  /**
   * `text` is what was marked, and `part` tells that stretch from others with the same text. A keystroke that races
   * the mark inherits it, and must not be deleted with it.
   */
  deletion: { inclusive: false, attrs: { id: {}, by: {}, text: {}, part: { default: 0 } } },
} satisfies Record<string, MarkSpec>

export const schema: Schema = new Schema({ nodes: nodeSpecs, marks: markSpecs })

/** The ProseMirror JSON of the schema above, except that a footnote's words are `attrs.text`. See `editorJson`. */
export interface MarkJson {
  type: keyof typeof markSpecs
  attrs?: Record<string, unknown>
}

export interface InlineJson {
  type: 'text' | 'hardBreak' | 'footnote'
  text?: string
  marks?: MarkJson[]
  attrs?: Record<string, unknown>
}

export interface BlockJson {
  type: 'paragraph' | 'sceneBreak'
  attrs?: { id?: string | null; style?: BlockStyle; indent?: number; reveal?: string | null } & Record<
    string,
    unknown
  >
  content?: InlineJson[]
}
