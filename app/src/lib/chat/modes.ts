import { modes } from '@inkwarden/protocol/rules'
import LampDesk from '@lucide/svelte/icons/lamp-desk'
import MessageCircleQuestionMark from '@lucide/svelte/icons/message-circle-question-mark'
import PenLine from '@lucide/svelte/icons/pen-line'
import Zap from '@lucide/svelte/icons/zap'
import type { Icon } from '../ui'

export const modeChoices = [...modes, 'desk'] as const
export type ModeChoice = (typeof modeChoices)[number]

/** How each mode is shown. */
export const modeLooks: Record<ModeChoice, { name: string; meaning: string; prompt: string; icon: Icon }> = {
  ask: {
    name: 'Ask',
    meaning: 'only reads',
    prompt: 'Ask about your story',
    icon: MessageCircleQuestionMark,
  },
  suggest: {
    name: 'Suggest',
    meaning: 'you accept each change',
    prompt: 'Ask, or describe a change',
    icon: PenLine,
  },
  auto: { name: 'Auto', meaning: 'edits, and you can undo', prompt: 'Say what to change', icon: Zap },
  desk: {
    name: 'Desk',
    meaning: 'big work, on a branch to review',
    prompt: 'Give the desk a task',
    icon: LampDesk,
  },
}
