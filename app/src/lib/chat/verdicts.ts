import type { CardLine } from '@inkwarden/protocol'

/** `falls`: a line that it needs has been refused. `open`: not yet answered. */
export type Verdict = 'allowed' | 'refused' | 'falls' | 'open'

/** Where each line of a card stands, given the answers so far. */
export function verdictsOf(lines: Pick<CardLine, 'needs'>[], answers: (boolean | undefined)[]): Verdict[] {
  const verdicts: Verdict[] = []
  for (const [index, { needs }] of lines.entries()) {
    const answer = answers[index]
    if (needs.some((need) => verdicts[need] === 'refused' || verdicts[need] === 'falls'))
      verdicts.push('falls')
    else verdicts.push(answer === undefined ? 'open' : answer ? 'allowed' : 'refused')
  }
  return verdicts
}
