import { estimateTokens } from '@inkwarden/agent-client'
import { limits } from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'

export interface Page {
  start: number
  end: number
}

/** How many characters of this text make about this many tokens. */
export function charactersFor(text: string, tokens: number): number {
  const sample = text.slice(0, 4 * limits.pageCharacters)
  return Math.floor((tokens * sample.length) / Math.max(1, estimateTokens(sample)))
}

/** Where to end a stretch of about `size` characters: after a paragraph if one ends near, else a sentence, else a word. */
export function cutAt(text: string, start: number, size: number): number {
  const limit = start + size
  if (limit >= text.length) return text.length
  const earliest = start + Math.floor(size / 2)
  const window = text.slice(earliest, limit)
  for (const boundary of [/\n+/g, /[.!?…][”’"']? |[。！？]/g, / /g]) {
    const last = [...window.matchAll(boundary)].at(-1)
    if (last) return earliest + last.index + last[0].length
  }
  return /[\udc00-\udfff]/.test(text.charAt(limit)) ? limit + 1 : limit
}

export function paginate(
  text: string,
  pageTokens: number,
  mostCharacters: number = limits.pageCharacters,
): Page[] {
  const size = Math.max(200, Math.min(mostCharacters, charactersFor(text, pageTokens)))
  const pages: Page[] = []
  do {
    const start = pages.at(-1)?.end ?? 0
    pages.push({ start, end: cutAt(text, start, size) })
  } while ((pages.at(-1)?.end ?? 0) < text.length)
  return pages
}

export function pageOf<Item>(pages: readonly Item[], number: number, what: string): Item {
  const page = pages[number - 1]
  if (page !== undefined) return page
  throw new InkwardenError(
    'bad_request',
    `${what} has only ${pages.length === 1 ? 'one page' : `${pages.length} pages`}.`,
  )
}

export function pageFooter(number: number, pages: number): string {
  if (pages === 1) return ''
  return number < pages
    ? `\n\n[Page ${number} of ${pages}. For more, call again with page ${number + 1}.]`
    : `\n\n[Page ${number} of ${pages}, the last.]`
}

/** A footer is the server's own word, so it stays outside a marked block. */
export function splitFooter(text: string): { body: string; footer: string } {
  const [footer = ''] =
    /\n\n\[Page \d{1,6} of \d{1,6}(?:\. For more, call again with page \d{1,6}|, the last)\.\]$/.exec(text) ??
    []
  return { body: text.slice(0, text.length - footer.length), footer }
}
