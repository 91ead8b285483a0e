import { isWebAddress } from '@inkwarden/protocol/document'

/** XML that is ready to be written. Only `xml` makes it, so any plain string is text. */
export class Markup {
  constructor(readonly source: string) {}
}

export type Content = Markup | string | number | false | undefined | readonly Content[]

const entities: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' }

function write(content: Content): string {
  if (content instanceof Markup) return content.source
  if (typeof content === 'object') return content.map(write).join('')
  if (content === false || content === undefined) return ''
  // XML cannot hold these characters in any form.
  return String(content)
    .replace(/[^\P{Cc}\t\n\r]|[\p{Cs}\ufffe\uffff]/gu, '\ufffd')
    .replace(/[&<>"]/g, (character) => entities[character]!)
}

/** Escapes whatever is put into it. A line break in the template, with its indent, is only layout. */
export function xml(template: TemplateStringsArray, ...values: Content[]): Markup {
  const tight = (part: string): string => (part.includes('\n') ? part.replace(/\n */g, '') : part)
  return new Markup(template.reduce((all, part, at) => all + write(values[at - 1]) + tight(part), ''))
}

export const xmlFile = ({ source }: Markup): string =>
  `<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n${source}`

/** A link's address as packages want it, with spaces and the like encoded. Undefined if it is not a web address. */
export function uriOf(href: unknown): string | undefined {
  if (!isWebAddress(href) || !URL.canParse(href)) return undefined
  return new URL(href).href.replace(/[ "<>\\^`{|}]|%(?![\da-f]{2})/gi, encodeURIComponent)
}
