export interface Shortcut {
  label: string
  /** Such as `Mod+Shift+X`. */
  keys?: string
  /** Shown only to someone who can use AI. */
  ai?: boolean
}

/** The name and key of everything that the editor can be told to do. */
export const shortcuts = {
  bold: { label: 'Bold', keys: 'Mod+B' },
  italic: { label: 'Italic', keys: 'Mod+I' },
  underline: { label: 'Underline', keys: 'Mod+U' },
  strike: { label: 'Strike through', keys: 'Mod+Shift+X' },
  highlight: { label: 'Highlight', keys: 'Mod+Shift+H' },
  clear: { label: 'Clear formatting', keys: 'Mod+\\' },
  body: { label: 'Body text', keys: 'Mod+Alt+0' },
  heading1: { label: 'Heading', keys: 'Mod+Alt+1' },
  heading2: { label: 'Subheading', keys: 'Mod+Alt+2' },
  heading3: { label: 'Minor heading', keys: 'Mod+Alt+3' },
  number: { label: 'Numbered list', keys: 'Mod+Shift+7' },
  bullet: { label: 'Bulleted list', keys: 'Mod+Shift+8' },
  quote: { label: 'Quote', keys: 'Mod+Shift+9' },
  link: { label: 'Link', keys: 'Mod+K' },
  footnote: { label: 'Footnote', keys: 'Mod+Alt+F' },
  sceneBreak: { label: 'Scene break', keys: 'Mod+Shift+Enter' },
  comment: { label: 'Comment', keys: 'Mod+Alt+M' },
  inline: { label: 'Write with AI', keys: 'Mod+J', ai: true },
  proceed: { label: 'Continue writing', ai: true },
  find: { label: 'Find in this note', keys: 'Mod+F' },
  replace: { label: 'Replace in this note', keys: 'Mod+Alt+H' },
  nextSuggestion: { label: 'Next suggestion', keys: 'F8' },
  previousSuggestion: { label: 'Previous suggestion', keys: 'Shift+F8' },
  accept: { label: 'Accept the suggestion', keys: 'Mod+Alt+Y' },
  reject: { label: 'Reject the suggestion', keys: 'Mod+Alt+N' },
  toolbar: { label: 'Go to the toolbar', keys: 'Alt+F10' },
  split: { label: 'Split the note here' },
  joinPrevious: { label: 'Join with the previous note' },
  joinNext: { label: 'Join with the next note' },
} satisfies Record<string, Shortcut>

export type ActionId = keyof typeof shortcuts

export const editorShortcuts: (Shortcut & { keys: string })[] = [
  ...Object.values<Shortcut>(shortcuts).flatMap(({ keys, ...rest }) => (keys ? { keys, ...rest } : [])),
  { label: 'Insert or restyle', keys: '/' },
  { label: 'Link to a note', keys: '[[' },
  { label: 'Follow the link at the cursor', keys: 'Alt+Enter' },
  { label: 'Follow it in a tab', keys: 'Mod+Enter' },
  { label: 'Follow it in a split', keys: 'Mod+Alt+Enter' },
]
