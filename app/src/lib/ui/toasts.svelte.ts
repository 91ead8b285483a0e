import { SvelteSet } from 'svelte/reactivity'
import { errorBody } from '../api'

export interface Toast {
  message: string
  detail?: string
  /** Present on a failure. */
  remedy?: string
  action?: { label: string; run: () => Promise<unknown> }
}

export const toasts = new SvelteSet<Toast>()

export function toast(message: string, action?: Toast['action'], detail?: string): void {
  toasts.add({ message, action, detail })
}

/** Shows a failure that has no form to be shown in: `project.send(commands).catch(toastError)`. */
export function toastError(error: unknown): void {
  const { message, remedy } = errorBody(error)
  for (const shown of toasts) if (shown.message === message) toasts.delete(shown)
  toasts.add({ message, remedy })
}
