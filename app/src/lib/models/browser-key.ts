import { Preference } from '../preference.svelte'

type Kept = { address: string; key: string } | null

/** Read afresh each time, because another tab may have changed it. */
const kept = (personId: string): Preference<Kept> => new Preference<Kept>(`model-key:${personId}`, null)

/** The key of a model that the browser calls. It is given out only for the address that it was saved for. */
export function browserKey(personId: string, address: string): string | undefined {
  const { value } = kept(personId)
  return value?.address === address ? value.key : undefined
}

/** Replaces this person's key in this browser. */
export function keepBrowserKey(personId: string, address: string, key: string): void {
  kept(personId).value = { address, key }
}

export function forgetBrowserKey(personId: string): void {
  kept(personId).value = null
}
