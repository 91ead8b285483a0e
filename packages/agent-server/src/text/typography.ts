import { dashPattern, ellipsisPattern, type Typography } from '@inkwarden/protocol/document'
import { flowOfRuns, stretchesOf, type Flow } from './flow.js'

export { typographyOf, type Typography } from '@inkwarden/protocol/document'

export const quoteMarks = `"“”„‟«»「」『』'‘’‚‛‹›ʼ`
const singleQuotes = `'‘’‚‛‹›ʼ`
/** How much of the text before a quotation mark bears on its form. */
export const lookBack = 400
const wholeDash = new RegExp(`^(?:${dashPattern})$`, 'u')
const wholeEllipsis = new RegExp(`^(?:${ellipsisPattern})$`, 'u')
const punctuation = new RegExp(String.raw`["“”'‘’]|${dashPattern}|${ellipsisPattern}`, 'gu')

/** Whether the quotation mark at this position opens a quotation. */
function opens(text: string, at: number): boolean {
  const previous = text[at - 1] ?? ' '
  const next = text[at + 1] ?? ' '
  const mark = text[at]!
  if ('「『„'.includes(mark)) return true
  if ('」』'.includes(mark)) return false
  if (/[\u3000-\u9fff\uff00-\uffef]/.test(previous)) {
    if (mark !== '"') return '“‘'.includes(mark)
    const before = text.slice(Math.max(0, at - lookBack), at)
    return (before.slice(before.lastIndexOf('\n') + 1).match(/["“”「」]/g)?.length ?? 0) % 2 === 0
  }
  if (/[\s([{]/.test(previous)) return true
  if (/[—–-]/.test(previous)) return /[\p{L}\p{N}]/u.test(next)
  return quoteMarks.includes(previous) && /(?:^|[\s([{])$/.test(text.slice(Math.max(0, at - 2), at - 1))
}

/** Sets a flow's punctuation as the note does. `before` and `after` are the text that it will stand between. */
export function typesetFlow(flow: Flow, style: Typography, before = '', after = '\n'): Flow {
  const text = before + flow.text + after
  return flowOfRuns(
    stretchesOf(flow).map(({ from, to, format }) => ({
      text: typeset(text, before.length + from, before.length + to, style),
      format,
    })),
  )
}

function typeset(text: string, from: number, to: number, style: Typography): string {
  return text.slice(from, to).replace(punctuation, (found: string, offset: number) => {
    const at = from + offset
    const before = text[at - 1] ?? ' '
    const after = text[at + found.length] ?? ' '
    if (wholeEllipsis.test(found)) {
      if (!style.ellipsis || before === '…' || after === '…') return found
      return /[\s“‘]/.test(before) ? style.ellipsis.trim() : style.ellipsis
    }
    if (wholeDash.test(found)) {
      if (!style.dash || /^\d\d$/.test(before + after) || /[\n\v]/.test(before)) return found
      if (after === ' ' || before === ' ') return found.replace(/\S+/, style.dash.trim())
      const breaksOff =
        /\s/.test(after) || (quoteMarks.includes(after) && !/\p{L}/u.test(text[at + found.length + 1] ?? ''))
      return breaksOff ? style.dash.trimEnd() : style.dash
    }
    if (singleQuotes.includes(found)) {
      if (style.apostrophe === "'") return "'"
      if (found !== "'" || !style.apostrophe) return found
      const elision = /^(?:\d\ds|tis|twas|em|til|cause|n)\b/i.test(text.slice(at + 1, at + 8))
      return opens(text, at) && !elision ? '‘' : '’'
    }
    if (!style.quotes) return found
    // Where single marks are the rule, double ones are right inside them.
    const nested =
      style.quotes[0] === '‘' &&
      /[\s(]['‘](?:[^\n'’]|['’]\p{L})*$/u.test(text.slice(Math.max(0, at - lookBack), at))
    return (nested ? ['“', '”'] : style.quotes)[opens(text, at) ? 0 : 1]!
  })
}

/** What the token between `from` and `to` has in common with its other typographic forms. */
export function looseKey(text: string, from: number, to: number): string {
  const token = text.slice(from, to)
  if (/^(?:[a-zA-Z0-9]+|[ ,.\n\f\v])$/.test(token)) return token
  if (wholeDash.test(token)) return '—'
  if (wholeEllipsis.test(token)) return '…'
  const mark = token.trim()
  if (mark === '') return ' '
  if (mark.length > 1 || !quoteMarks.includes(mark)) return token.normalize().replace(/[’ʼ]/g, "'")
  if (mark !== token) return mark === '«' ? '("' : '")'
  const kind = singleQuotes.includes(mark) ? "'" : '"'
  return opens(text, from) ? `(${kind}` : `${kind})`
}
