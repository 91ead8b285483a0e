import type { Collaborator } from '@inkwarden/protocol'
import type { Plugin } from '@tiptap/pm/state'
import { yCursorPlugin } from 'y-prosemirror'
import type { Awareness } from 'y-protocols/awareness'

const personColours = ['--accent', '--success', '--warning', '--danger']

/** A person has the same colour in every tab. The agent has its own. */
export function colourOf({ id, agent }: Collaborator): string {
  const sum = [...id].reduce((total, character) => total + character.charCodeAt(0), 0)
  return `var(${agent ? '--ai' : personColours[sum % personColours.length]})`
}

export function cursors(awareness: Awareness): Plugin {
  return yCursorPlugin(awareness, {
    // The name is drawn by the style sheet, so that it is never selected, found or read out as part of the text.
    cursorBuilder(user: Collaborator) {
      const cursor = document.createElement('span')
      cursor.className = user.agent ? 'cursor agent' : 'cursor'
      cursor.dataset.name = user.name
      cursor.ariaHidden = 'true'
      cursor.style.setProperty('--colour', colourOf(user))
      return cursor
    },
    selectionBuilder: (user: Collaborator) => ({
      class: 'their-selection',
      style: `--colour: ${colourOf(user)}`,
    }),
  })
}
