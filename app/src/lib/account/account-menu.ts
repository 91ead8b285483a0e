import LogOut from '@lucide/svelte/icons/log-out'
import UserRound from '@lucide/svelte/icons/user-round'
import { toastError, type MenuGroups } from '../ui'
import { session } from './session.svelte'
import { theme, themes } from './theme'

export function accountMenu(showAccount: () => void): MenuGroups {
  return [
    themes.map(({ id, label, icon }) => ({
      label,
      icon,
      checked: theme.value === id,
      onselect: () => (theme.value = id),
    })),
    [
      { label: 'Account', icon: UserRound, onselect: showAccount },
      { label: 'Sign out', icon: LogOut, onselect: () => session.signOut('/').catch(toastError) },
    ],
  ]
}
