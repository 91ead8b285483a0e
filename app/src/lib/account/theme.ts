import Monitor from '@lucide/svelte/icons/monitor'
import Moon from '@lucide/svelte/icons/moon'
import Sun from '@lucide/svelte/icons/sun'
import { Preference } from '../preference.svelte'

export const themes = [
  { id: 'light', label: 'Light', icon: Sun },
  { id: 'dark', label: 'Dark', icon: Moon },
  { id: 'system', label: 'Match the system', icon: Monitor },
] as const

export const theme = new Preference<(typeof themes)[number]['id']>('theme', 'system')
