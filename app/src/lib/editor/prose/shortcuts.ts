import { isWebAddress, type BlockStyle } from '@inkwarden/protocol/document'
import { Extension, InputRule, markInputRule } from '@tiptap/core'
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
} from './blocks'

const keys: Record<string, Command> = {
  Enter: splitParagraph,
  'Shift-Enter': insertHardBreak,
  Tab: indentItems,
  'Shift-Tab': outdentItems,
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

/** The first two hyphens may have become a dash by the time the third is typed. */
const sceneBreakRule = new InputRule({
  find: /^(?:(?:--|[—–])-|\*\*\*)$/,
  handler: ({ state: { tr }, range }) => void breakScene(tr.delete(range.from, range.to)),
})

const footnoteRule = new InputRule({
  find: /\^\[([^[\]]+)\]$/,
  handler: ({ state: { tr, schema }, range, match }) =>
    void tr.replaceWith(range.from, range.to, schema.node('footnote', null, schema.text(match[1]!))),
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

/** Keys that shape paragraphs, and Markdown as it is typed. Backspace or undo straight after a conversion takes it back. */
export const shortcuts = Extension.create({
  name: 'shortcuts',
  priority: 110,

  addKeyboardShortcuts() {
    const { editor } = this
    const run = (command: Command) => () => command(editor.state, editor.view.dispatch)
    const takeBack = (): boolean => editor.can().undoInputRule() && editor.commands.undoInputRule()
    return {
      ...Object.fromEntries(Object.entries(keys).map(([key, command]) => [key, run(command)])),
      Backspace: () => takeBack() || run(stepOut)(),
      'Mod-z': takeBack,
    }
  },

  addInputRules() {
    const marks = delimiters.map((pair) => delimiterRule(this.editor.schema, pair))
    return [...prefixes.map(prefixRule), sceneBreakRule, footnoteRule, linkRule, ...marks]
  },
})
