import type { DiffPart } from '@inkwarden/protocol'
import type { BlockJson } from '@inkwarden/protocol/document'
import { diffArrays } from 'diff'

/** A run of paragraphs that both texts share, or the word-level diff of a run that differs. */
export type Passage = { same: string[] } | { changed: DiffPart[] }

const segmenter = new Intl.Segmenter(undefined, { granularity: 'word' })

/** A diff costs the square of its length. Past this many changes, a stretch is shown as replaced whole. */
const maxEditLength = 1_500

export function paragraphs(blocks: BlockJson[]): string[] {
  return blocks.map(({ type, content = [] }) => {
    if (type === 'sceneBreak') return '* * *'
    return content
      .map((inline) => {
        if (inline.type === 'footnote') return ` [${inline.attrs?.text}]`
        return inline.type === 'hardBreak' ? '\n' : inline.text
      })
      .join('')
  })
}

/** Matches whole paragraphs first, so the cost follows what changed rather than the length of the note. */
export function compare(before: string[], after: string[]): Passage[] {
  return stretches(before, after).map((stretch) =>
    'same' in stretch ? stretch : { changed: compareWords(stretch.removed, stretch.added) },
  )
}

export function compareWords(before: string[], after: string[]): DiffPart[] {
  return stretches(words(before), words(after))
    .flatMap((stretch): DiffPart[] =>
      'same' in stretch
        ? [{ kind: 'same', text: stretch.same.join('') }]
        : [
            { kind: 'removed', text: stretch.removed.join('') },
            { kind: 'added', text: stretch.added.join('') },
          ],
    )
    .filter(({ text }) => text !== '')
}

function words(texts: string[]): string[] {
  return texts.flatMap((text, index) => [
    ...(index > 0 ? ['\n\n'] : []),
    ...Array.from(segmenter.segment(text), ({ segment }) => segment),
  ])
}

type Stretch = { same: string[] } | { removed: string[]; added: string[] }

/** Changes that only a space separates are one stretch, so that a reworded phrase reads as a phrase. */
function stretches(before: string[], after: string[]): Stretch[] {
  const changes = diffArrays(before, after, { maxEditLength })
  if (!changes) return [{ removed: before, added: after }]
  const result: Stretch[] = []
  for (const [index, { value, added, removed }] of changes.entries()) {
    const gap = value.length === 1 && value[0] === ' ' && index > 0 && index < changes.length - 1
    if (!added && !removed && !gap) {
      result.push({ same: value })
      continue
    }
    let stretch = result.at(-1)
    if (!stretch || 'same' in stretch) result.push((stretch = { removed: [], added: [] }))
    if (!added) stretch.removed = stretch.removed.concat(value)
    if (!removed) stretch.added = stretch.added.concat(value)
  }
  return result
}
