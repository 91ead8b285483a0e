import Brackets from '@lucide/svelte/icons/brackets'
import type { EditorState, Transaction } from '@tiptap/pm/state'
import type { Page } from '../page.svelte'
import { isShared } from '../prose/changes'
import { proseBetween } from '../prose/footnotes'
import { writeLink } from '../prose/links'
import type { Span } from '../prose/matches'
import { itemsFor, revealItems, styleIds, tieItems } from './actions'
import { Choices, type Choice } from './choices.svelte'
import { noteChoices } from './note-links'

/** What has been typed since `/` or `[[`. The span takes in the sign too. */
interface Trigger extends Span {
  sign: '/' | '[['
  query: string
  /** After the `|` of `[[Title|other words`. */
  words?: string
}

const longestTrigger = 300
/** A slash inside a word, as in `and/or`, is only a slash. */
const slash = /(?<=^|[\s\u3000-\u9fff\uff00-\uffef])\/((?:\p{L}[\p{L}\p{N} ]{0,30})?)$/u
const brackets = /\[\[([^[\]|\ufffc]*)(?:\|([^[\]\ufffc]*))?\]{0,2}$/

function triggerAt({ selection }: EditorState): Trigger | undefined {
  const { parent, parentOffset, pos } = selection.$from
  if (!selection.empty || !parent.isTextblock) return undefined
  const before = proseBetween(
    parent,
    Math.max(0, parentOffset - longestTrigger),
    parentOffset,
    '',
    () => '\ufffc',
  )
  const [typed, query = '', words] = brackets.exec(before) ?? slash.exec(before) ?? []
  if (typed === undefined) return undefined
  return { sign: typed.startsWith('/') ? '/' : '[[', query, words, from: pos - typed.length, to: pos }
}

/** The menus that open as `/` or `[[` is typed. */
export class Completion {
  trigger: Trigger | undefined = $state.raw()
  readonly #page: Page
  readonly #query = $derived(this.trigger?.query)
  readonly choices = new Choices(
    () => this.#list(),
    () => this.#query,
  )

  constructor(page: Page) {
    this.#page = page
  }

  /** Only typing the sign opens a menu, so that it stays shut after Escape, and when the cursor passes an old one. */
  follow(tr: Transaction): void {
    const found = tr.docChanged ? triggerAt(this.#page.state) : undefined
    const justTyped = found?.query === '' && !isShared(tr) && tr.doc.content.size > tr.before.content.size
    this.trigger = this.trigger || (justTyped && !tr.getMeta('paste')) ? found : undefined
  }

  press(event: KeyboardEvent): boolean {
    if (event.key !== 'Escape' || this.choices.all.length === 0) return this.choices.press(event)
    this.trigger = undefined
    return true
  }

  #list(): Choice[] {
    const [page, trigger] = [this.#page, this.trigger]
    if (!trigger || !page.editable) return []
    const { view } = page.editor
    if (trigger.sign === '[[') {
      return noteChoices(page, trigger.query, (mark, name) =>
        view.dispatch(writeLink(view.state.tr, trigger, trigger.words?.trim() || name, mark)),
      )
    }
    const wanted = ` ${trigger.query.toLowerCase()}`
    return this.#commands()
      .filter(({ label }) => ` ${label.toLowerCase()}`.includes(wanted))
      .map((command) => ({
        ...command,
        onselect() {
          view.dispatch(view.state.tr.delete(trigger.from, trigger.to))
          command.onselect()
        },
      }))
  }

  #commands(): Choice[] {
    const page = this.#page
    const { view } = page.editor
    const linkNote = (): void => view.dispatch(view.state.tr.insertText('[['))
    return [
      ...itemsFor(page, ['proceed', 'sceneBreak']),
      { label: 'Link to a note', icon: Brackets, shortcut: '[[', onselect: linkNote },
      ...itemsFor(page, ['footnote', 'comment', ...styleIds, 'split']),
      ...tieItems(page),
      ...revealItems(page).filter(({ checked }) => !checked),
    ]
  }
}
