import type { Role } from '@inkwarden/protocol/rules'

const numbers = new Intl.NumberFormat()
const moments = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' })

export const figure: (value: number) => string = numbers.format

/** `1 word`, `1,200 words`. */
export function count(value: number, noun: string): string {
  return `${figure(value)} ${noun}${value === 1 ? '' : 's'}`
}

export function moment(iso: string): string {
  return moments.format(new Date(iso))
}

export function capital(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1)
}

export const roleRights: Record<Role, string> = {
  viewer: 'Can read this project.',
  commenter: 'Can read and comment on this project.',
  editor: 'Can write in this project.',
  member: 'Can write in every project of the workspace.',
  admin: 'Can write in every project, and manage people, settings and locks.',
  owner: 'Can write in every project, and manage people, settings and locks.',
}

/** `12 kB`, `1.5 MB`. */
export function size(bytes: number): string {
  const [unit, scale] = bytes < 1e6 ? ['kilobyte', 1e3] : bytes < 1e9 ? ['megabyte', 1e6] : ['gigabyte', 1e9]
  return (bytes / scale).toLocaleString(undefined, { style: 'unit', unit, maximumFractionDigits: 1 })
}
