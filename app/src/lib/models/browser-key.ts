import type { ModelChoice } from '@inkwarden/protocol'
import { api } from '../api'
import { Preference } from '../preference.svelte'

type Purpose = 'model' | 'image'
type Kept = { address: string; key: string } | null

/** Read afresh each time, because another tab may have changed it. */
const kept = (personId: string, purpose: Purpose): Preference<Kept> =>
  new Preference<Kept>(`${purpose}-key:${personId}`, null)

/** The key of a model that the browser calls. It is given out only for the address that it was saved for. */
export function browserKey(
  personId: string,
  address: string,
  purpose: Purpose = 'model',
): string | undefined {
  const { value } = kept(personId, purpose)
  return value?.address === address ? value.key : undefined
}

export function forgetBrowserKey(personId: string, purpose: Purpose = 'model'): void {
  kept(personId, purpose).value = null
}

/** Saves settings through `put`, which is given the key only if the server is to call the model. Else it stays here. */
export async function saveWithKey<Choice extends ModelChoice>(
  { personId, address, purpose = 'model' }: { personId: string; address: string; purpose?: Purpose },
  apiKey: string | undefined,
  put: (apiKey: string | undefined) => Promise<{ choice: Choice }>,
): Promise<Choice> {
  const { calledBy } = await api('GET /api/model/caller', { query: { url: address } })
  const { choice } = await put(calledBy === 'server' ? apiKey : undefined)
  const key = choice.calledBy === 'browser' && (apiKey ?? browserKey(personId, address, purpose))
  kept(personId, purpose).value = key ? { address, key } : null
  return choice
}
