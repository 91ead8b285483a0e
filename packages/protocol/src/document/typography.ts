/** How a note sets its punctuation. A field is absent when the note gives no evidence. */
export interface Typography {
  quotes?: [open: string, close: string]
  apostrophe?: string
  dash?: string
  ellipsis?: string
}

/** A space within a line. */
export const lineSpace = String.raw`[^\S\n\f\v]`

export const dashPattern = String.raw`${lineSpace}?(?:[—–―]+|-{2,})${lineSpace}?|${lineSpace}-${lineSpace}`
export const ellipsisPattern = String.raw`${lineSpace}?(?:…|\.{3}|\.${lineSpace}\.${lineSpace}\.)`

const sampleLength = 20_000
const dashes = new RegExp(String.raw`(?<=[^\s\d])(?:${dashPattern})(?=\S)`, 'gu')
const ellipses = new RegExp(ellipsisPattern, 'gu')
const openingQuotes =
  /(?<=^|[\s(])(?:["“„”»‘]|«[\u00a0\u202f]?)(?=\S)|[「]|(?<=[\u3000-\u9fff\uff00-\uffef])“/gu
const closers: Record<string, string> = { '“': '”', '„': '“', '«': '»', '»': '«', '‘': '’', '「': '」' }

function commonest(text: string, pattern: RegExp): string | undefined {
  const counts = new Map<string, number>()
  for (const found of text.match(pattern) ?? []) counts.set(found, (counts.get(found) ?? 0) + 1)
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0]
}

export function typographyOf(text: string): Typography {
  const sample = text.slice(0, sampleLength)
  const apostrophe = commonest(sample, /['’](?<=\p{L}.)(?=\p{L})/gu)
  const open = commonest(sample, openingQuotes) ?? (apostrophe && (apostrophe === '’' ? '“' : '"'))
  // German closes „ with “, and Polish and Hungarian close it with ”.
  const seenClosing = open === '„' ? /„[^„“”]*([“”])/.exec(sample)?.[1] : undefined
  return {
    quotes: open ? [open, open.slice(1) + (seenClosing ?? closers[open[0]!] ?? open)] : undefined,
    apostrophe: apostrophe ?? (open && (open === '"' ? "'" : '’')),
    dash: commonest(sample, dashes),
    ellipsis: commonest(sample, ellipses),
  }
}
