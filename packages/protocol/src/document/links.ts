/** Whether a `link` mark may hold this address. Any other could run script, and stays plain text. */
export function isWebAddress(href: unknown): href is string {
  return typeof href === 'string' && /^(?:https?:\/\/|mailto:)\S/i.test(href)
}
