import type { BlockStyle } from '@inkwarden/protocol/document'
import ArrowDownToLine from '@lucide/svelte/icons/arrow-down-to-line'
import ArrowUpToLine from '@lucide/svelte/icons/arrow-up-to-line'
import Asterisk from '@lucide/svelte/icons/asterisk'
import Bold from '@lucide/svelte/icons/bold'
import Eye from '@lucide/svelte/icons/eye'
import EyeOff from '@lucide/svelte/icons/eye-off'
import Heading1 from '@lucide/svelte/icons/heading-1'
import Heading2 from '@lucide/svelte/icons/heading-2'
import Heading3 from '@lucide/svelte/icons/heading-3'
import Highlighter from '@lucide/svelte/icons/highlighter'
import Italic from '@lucide/svelte/icons/italic'
import Link from '@lucide/svelte/icons/link'
import List from '@lucide/svelte/icons/list'
import ListOrdered from '@lucide/svelte/icons/list-ordered'
import MessageSquarePlus from '@lucide/svelte/icons/message-square-plus'
import Pilcrow from '@lucide/svelte/icons/pilcrow'
import RemoveFormatting from '@lucide/svelte/icons/remove-formatting'
import Replace from '@lucide/svelte/icons/replace'
import Scissors from '@lucide/svelte/icons/scissors'
import Search from '@lucide/svelte/icons/search'
import Sparkles from '@lucide/svelte/icons/sparkles'
import Strikethrough from '@lucide/svelte/icons/strikethrough'
import Superscript from '@lucide/svelte/icons/superscript'
import TextQuote from '@lucide/svelte/icons/text-quote'
import Underline from '@lucide/svelte/icons/underline'
import { keydownHandler } from '@tiptap/pm/keymap'
import { Plugin } from '@tiptap/pm/state'
import { startComment } from '../../comments/extension'
import { toastError, type Icon, type MenuItem } from '../../ui'
import { passageActions } from '../../views/passage-actions'
import type { Page } from '../page.svelte'
import { toggleStyle } from '../prose/blocks'
import { clearFormatting, hasFormat, insertSceneBreak, toggleFormat, type Format } from '../prose/formats'
import { holdBack, revealsIn, type Reveal } from '../prose/reveal'
import { whenSaved } from '../saving'
import { shortcuts, type ActionId, type Shortcut } from '../shortcut-list'
import { showKeys } from '../../palette/keys'
import { joinNotes, joinable, splitNote, splittable } from './restructure'

/** What an action does, for the toolbars, the `/` menu and the keyboard alike. */
interface Action {
  icon?: Icon
  /** Whether it is offered now. By default, while the text can be edited. */
  offered?(page: Page): boolean
  active?(page: Page): boolean
  run(page: Page): unknown
}

const format = (name: Format, icon: Icon): Action => ({
  icon,
  active: ({ state }) => hasFormat(state, name),
  run: (page) => page.run(toggleFormat(name)),
})

const style = (name: BlockStyle, icon: Icon): Action => ({
  icon,
  active: ({ state }) => state.selection.$from.parent.attrs.style === name,
  run: (page) => page.run(toggleStyle(name)),
})

const join = (side: -1 | 1, icon: Icon): Action => ({
  icon,
  offered: (page) => joinable(page, side) !== undefined,
  run: (page) => joinNotes(page, side).catch(toastError),
})

const always = (): boolean => true
const withAi = ({ editable, project }: Page): boolean => editable && project.canUseAi
const hasSuggestions = ({ review }: Page): boolean => review.suggestions.length > 0
const atSuggestion = ({ review }: Page): boolean => review.current !== undefined && review.mayResolve

export const actions: Record<ActionId, Action> = {
  bold: format('bold', Bold),
  italic: format('italic', Italic),
  underline: format('underline', Underline),
  strike: format('strike', Strikethrough),
  highlight: format('highlight', Highlighter),
  clear: { icon: RemoveFormatting, run: (page) => page.run(clearFormatting) },
  body: style('body', Pilcrow),
  heading1: style('heading1', Heading1),
  heading2: style('heading2', Heading2),
  heading3: style('heading3', Heading3),
  number: style('number', ListOrdered),
  bullet: style('bullet', List),
  quote: style('quote', TextQuote),
  link: { icon: Link, run: ({ link }) => link.begin() },
  footnote: { icon: Superscript, run: ({ footnotes }) => footnotes.add() },
  sceneBreak: { icon: Asterisk, run: (page) => page.run(insertSceneBreak) },
  comment: {
    icon: MessageSquarePlus,
    offered: ({ project, noteId }) => project.may('comment.add', noteId),
    run: ({ editor }) => startComment(editor),
  },
  inline: { icon: Sparkles, offered: withAi, run: ({ inline }) => inline.offer() },
  proceed: { icon: Sparkles, offered: withAi, run: ({ inline }) => inline.start({ action: 'continue' }) },
  find: { icon: Search, offered: always, run: ({ finder }) => finder.show() },
  replace: { icon: Replace, run: ({ finder }) => finder.show({ replacing: true }) },
  nextSuggestion: { offered: hasSuggestions, run: ({ review }) => review.step(1) },
  previousSuggestion: { offered: hasSuggestions, run: ({ review }) => review.step(-1) },
  accept: { offered: atSuggestion, run: ({ review }) => review.decide('accept') },
  reject: { offered: atSuggestion, run: ({ review }) => review.decide('reject') },
  toolbar: { offered: always, run: ({ toolbars }) => toolbars.at(-1)?.querySelector('button')?.focus() },
  split: { icon: Scissors, offered: splittable, run: (page) => splitNote(page).catch(toastError) },
  joinPrevious: join(-1, ArrowUpToLine),
  joinNext: join(1, ArrowDownToLine),
}

export const styleIds = ['body', 'heading1', 'heading2', 'heading3', 'quote', 'bullet', 'number'] as const

export const isOffered = (page: Page, id: ActionId): boolean => actions[id].offered?.(page) ?? page.editable

/** Those of these actions that are offered now. */
export function itemsFor(page: Page, ids: readonly ActionId[]): MenuItem[] {
  return ids
    .filter((id) => isOffered(page, id))
    .map((id) => {
      const { label, keys }: Shortcut = shortcuts[id]
      const { icon, run } = actions[id]
      return { label, icon, shortcut: keys && showKeys(keys), onselect: () => run(page) }
    })
}

/** The times at which the selected paragraphs can be revealed. */
export function revealItems(page: Page): MenuItem[] {
  if (!page.editable) return []
  const item = (label: string, reveal: Reveal): MenuItem => ({
    label,
    icon: reveal ? EyeOff : Eye,
    checked: revealsIn(page.state).every((present) => present === reveal),
    onselect: () => page.run(holdBack(reveal)),
  })
  return [
    item('Reveal with the note', null),
    ...page.project.story.releases.map(({ id, title }) => item(`Hold back until ${title}`, id)),
    item('Hold back for ever', 'never'),
  ]
}

/** The setups and events that can be tied to the cursor's paragraph. */
export function tieItems(page: Page): MenuItem[] {
  const { project, noteId } = page
  const note = project.story.findNote(noteId)
  if (!note || !project.may('record.create')) return []
  return passageActions(note.kind).map(({ action, label, icon }) => ({
    label,
    icon,
    onselect() {
      const block = page.state.selection.$from.parent.attrs.id
      const tying = { action, block, quote: page.selectedText }
      if (block) whenSaved().then(() => (page.tying = tying), toastError)
    },
  }))
}

/** Binds each action's key, also in text that cannot be edited, where ProseMirror itself reads no keys. */
export function actionKeys(page: Page): Plugin {
  const bindings = Object.entries<Shortcut>(shortcuts).flatMap(([name, { keys }]) => {
    const id = name as ActionId
    const press = (): boolean => {
      if (!isOffered(page, id)) return false
      actions[id].run(page)
      return true
    }
    return keys ? [[keys.replaceAll('+', '-').replace(/-[A-Z]$/, (key) => key.toLowerCase()), press]] : []
  })
  const handleKeyDown = keydownHandler({ ...Object.fromEntries(bindings), Escape: () => page.dismiss() })
  return new Plugin({
    props: {
      handleKeyDown,
      handleDOMEvents: {
        keydown(view, event) {
          if (!view.editable && handleKeyDown(view, event)) event.preventDefault()
        },
      },
    },
  })
}
