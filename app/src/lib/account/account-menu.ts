import LogOut from '@lucide/svelte/icons/log-out'
import Monitor from '@lucide/svelte/icons/monitor'
import Moon from '@lucide/svelte/icons/moon'
import Sun from '@lucide/svelte/icons/sun'
import { Preference } from '../preference.svelte'
import { toastError, type MenuGroups } from '../ui'
import { session } from './session.svelte'

const themes = [
  { id: 'light', label: 'Light', icon: Sun },
  { id: 'dark', label: 'Dark', icon: Moon },
  { id: 'system', label: 'Match the system', icon: Monitor },
] as const

export const theme = new Preference<(typeof themes)[number]['id']>('theme', 'system')

export function accountMenu(): MenuGroups {
  return [
    themes.map(({ id, label, icon }) => ({
      label,
      icon,
      checked: theme.value === id,
      onselect: () => (theme.value = id),
    })),
    [{ label: 'Sign out', icon: LogOut, onselect: () => session.signOut('/').catch(toastError) }],
  ]
}
