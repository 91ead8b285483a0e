import type { Mode } from '@inkwarden/protocol/rules'
import MessageCircleQuestionMark from '@lucide/svelte/icons/message-circle-question-mark'
import PenLine from '@lucide/svelte/icons/pen-line'
import Zap from '@lucide/svelte/icons/zap'
import type { Icon } from '../ui'

/** How each mode is shown. */
export const modeLooks: Record<Mode, { name: string; meaning: string; prompt: string; icon: Icon }> = {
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
}
