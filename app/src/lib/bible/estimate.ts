import type { BibleEstimate } from '@inkwarden/protocol'
import { count } from '../wording'

/** `about 25 minutes`, `about 3 hours 30 minutes`: rounded to what an estimate can claim. */
export function roughly({ seconds }: BibleEstimate): string {
  if (seconds < 60) return 'under a minute'
  const step = seconds < 900 ? 1 : seconds < 3_600 ? 5 : seconds < 18_000 ? 15 : 60
  const minutes = Math.round(seconds / 60 / step) * step
  const parts = [
    minutes >= 60 && count(Math.floor(minutes / 60), 'hour'),
    minutes % 60 > 0 && count(minutes % 60, 'minute'),
  ]
  return `about ${parts.filter(Boolean).join(' ')}`
}
