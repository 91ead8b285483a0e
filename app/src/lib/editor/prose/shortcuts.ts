import { isWebAddress, type BlockStyle } from '@inkwarden/protocol/document'
import { Extension, InputRule, markInputRule } from '@tiptap/core'
import { toggleMark } from '@tiptap/pm/commands'
import type { Schema } from '@tiptap/pm/model'
import type { Command } from '@tiptap/pm/state'
import {
  breakScene,
  indentItems,
  indentOf,
  insertHardBreak,
  isListItem,
  outdentItems,
  restyle,
  splitParagraph,
  stepOut,
  toggleStyle,
} from './blocks'

const formats = ['bold', 'italic', 'underline', 'strike', 'highlight', 'link', 'noteLink']

function toggle(name: string): Command {
  return (state, dispatch) =>
    toggleMark(state.schema.mark(name).type, null, { removeWhenPresent: false })(state, dispatch)
}

/** By name, since removing every mark would also settle suggestions behind the ledger's back. */
const clearFormatting: Command = ({ tr, schema, selection }, dispatch) => {
  for (const name of formats) tr.removeMark(selection.from, selection.to, schema.marks[name])
  dispatch?.(tr.setStoredMarks([]))
  return true
}

const insertSceneBreak: Command = (state, dispatch) => {
  dispatch?.(breakScene(state.tr))
  return true
}

const keys: Record<string, Command> = {
  Enter: splitParagraph,
  'Shift-Enter': insertHardBreak,
  'Mod-Shift-Enter': insertSceneBreak,
  Tab: indentItems,
  'Shift-Tab': outdentItems,
  'Mod-b': toggle('bold'),
  'Mod-i': toggle('italic'),
  'Mod-u': toggle('underline'),
  'Mod-Shift-x': toggle('strike'),
  'Mod-Shift-h': toggle('highlight'),
  'Mod-\\': clearFormatting,
  'Mod-Alt-0': toggleStyle('body'),
  'Mod-Alt-1': toggleStyle('heading1'),
  'Mod-Alt-2': toggleStyle('heading2'),
  'Mod-Alt-3': toggleStyle('heading3'),
  'Mod-Shift-7': toggleStyle('number'),
  'Mod-Shift-8': toggleStyle('bullet'),
  'Mod-Shift-9': toggleStyle('quote'),
}

/** Only a list that starts at 1 is made, since a sentence may well open with a year. */
const prefixes: [RegExp, BlockStyle][] = [
  [/^# $/, 'heading1'],
  [/^## $/, 'heading2'],
  [/^### $/, 'heading3'],
  [/^> $/, 'quote'],
  [/^[-*+] $/, 'bullet'],
  [/^1[.)] $/, 'number'],
]

const delimiters: [string, string][] = [
  ['\\*\\*', 'bold'],
  ['__', 'bold'],
  ['\\*', 'italic'],
  ['_', 'italic'],
  ['~~', 'strike'],
  ['==', 'highlight'],
]

function prefixRule([find, style]: [RegExp, BlockStyle]): InputRule {
  return new InputRule({
    find,
    handler({ state: { tr }, range }) {
      const $from = tr.doc.resolve(range.from)
      const node = $from.parent
      const indent = isListItem(node) && (style === 'bullet' || style === 'number') ? indentOf(node) : 0
      restyle(tr.delete(range.from, range.to), { node, pos: $from.before() }, style, indent)
    },
  })
}

/** A delimiter opens only at the start of a word and closes only at the end of one, so `2 * 3 * 4` stays as typed. */
function delimiterRule(schema: Schema, [delimiter, name]: [string, string]): InputRule {
  const sign = delimiter.at(-1)
  const words = `[^\\s${sign}](?:[^${sign}]*[^\\s${sign}])?`
  const find = new RegExp(`(?<![\\p{L}\\p{N}${sign}])${delimiter}(${words})${delimiter}$`, 'u')
  return markInputRule({ find, type: schema.mark(name).type })
}

const sceneBreakRule = new InputRule({
  find: /^(?:---|\*\*\*)$/,
  handler: ({ state: { tr }, range }) => void breakScene(tr.delete(range.from, range.to)),
})

const footnoteRule = new InputRule({
  find: /\^\[([^[\]]+)\]$/,
  handler: ({ state: { tr, schema }, range, match }) =>
    void tr.replaceWith(range.from, range.to, schema.node('footnote', { text: match[1] })),
})

const linkRule = new InputRule({
  find: /\[([^[\]]+)\]\(([^\s()]+)\)$/,
  handler({ state: { tr, schema }, range: { from, to }, match: [, words = '', href] }) {
    if (!isWebAddress(href)) return null
    tr.delete(from + 1 + words.length, to).delete(from, from + 1)
    tr.addMark(from, from + words.length, schema.mark('link', { href }))
    return undefined
  },
})

/** Keys, and Markdown as it is typed. Backspace straight after a conversion takes it back. */
export const shortcuts = Extension.create({
  name: 'shortcuts',

  addKeyboardShortcuts() {
    const { editor } = this
    const run = (command: Command) => () => command(editor.state, editor.view.dispatch)
    return {
      ...Object.fromEntries(Object.entries(keys).map(([key, command]) => [key, run(command)])),
      Backspace: () => (editor.can().undoInputRule() ? editor.commands.undoInputRule() : run(stepOut)()),
    }
  },

  addInputRules() {
    const marks = delimiters.map((pair) => delimiterRule(this.editor.schema, pair))
    return [...prefixes.map(prefixRule), sceneBreakRule, footnoteRule, linkRule, ...marks]
  },
})
