import type { MarkJson } from '@inkwarden/protocol/document'
import { childOf, childrenOf, isOn, valueOf, type Element } from './parts.js'

/** What a paragraph's style makes it. */
export type Purpose = 'title' | 'quote' | 'contents' | 'body'

export interface ParagraphFormat {
  purpose: Purpose
  /** 1 to 9 for a heading. */
  level?: number
  centred: boolean
  breaksPage: boolean
  list?: { id: string; depth: number }
  /** The run properties of its style, nearest first. */
  inherited: Element[]
}

const switches = {
  bold: ['b'],
  italic: ['i'],
  underline: ['u'],
  strike: ['strike', 'dstrike'],
  highlight: ['highlight'],
}

/** The styles of a document. Word stores its own under their English names, whatever it calls them on screen. */
export class Styles {
  readonly #styles: Map<string | undefined, Element>
  readonly #lineages = new Map<string | undefined, Element[]>()

  constructor(root: Element | undefined) {
    this.#styles = new Map(childrenOf(root, 'style').map((style) => [style.attributes.styleId, style]))
  }

  /** A style, then those that it is based on. One that is used but not defined is known by its id. */
  #lineage(id: string | undefined): Element[] {
    let lineage = this.#lineages.get(id)
    if (lineage) return lineage
    lineage = []
    for (let next = id; next !== undefined && lineage.length < 20; next = valueOf(lineage.at(-1), 'basedOn'))
      lineage.push(
        this.#styles.get(next) ?? { name: 'style', attributes: { styleId: next }, children: [], text: '' },
      )
    this.#lineages.set(id, lineage)
    return lineage
  }

  paragraph(own: Element | undefined): ParagraphFormat {
    const lineage = this.#lineage(valueOf(own, 'pStyle'))
    const names = lineage.map(nameOf)
    const properties = [own, ...lineage.map((style) => childOf(style, 'pPr'))]
    const purpose = names.map(purposeOf).find(Boolean) ?? 'body'
    const level = properties
      .map((each, at) => levelOf(each, names[at - 1]))
      .find((each) => each !== undefined)
    const numbering = properties.map((each) => childOf(each, 'numPr'))
    const [id, depth] = ['numId', 'ilvl'].map((name) =>
      numbering.map((each) => valueOf(each, name)).find(Boolean),
    )
    const pageBreak = properties.map((each) => childOf(each, 'pageBreakBefore')).find(Boolean)
    const isHeading = purpose === 'body' && level !== undefined && level >= 1 && level <= 9
    // The bold of a heading and the italics of a quotation are their look, not the writer's emphasis.
    const isProse = purpose === 'body' && !isHeading
    return {
      purpose,
      centred: properties.map((each) => valueOf(each, 'jc')).find(Boolean) === 'center',
      breaksPage: pageBreak !== undefined && isOn(pageBreak.attributes.val),
      level: isHeading ? level : undefined,
      list:
        id && id !== '0' ? { id, depth: Math.min(Math.max(0, parseInt(depth ?? '') || 0), 8) } : undefined,
      inherited: isProse ? lineage.flatMap((style) => childOf(style, 'rPr') ?? []) : [],
    }
  }

  /** Direct formatting decides. Without any, a character style in italics turns an italic paragraph upright. */
  marks(own: Element | undefined, inherited: readonly Element[]): MarkJson[] {
    if (!own && inherited.length === 0) return []
    const lineage = this.#lineage(valueOf(own, 'rStyle'))
    const isLink = lineage.some((style) => /hyperlink|internetlink/.test(nameOf(style)))
    const styled = isLink ? [] : lineage.flatMap((style) => childOf(style, 'rPr') ?? [])
    return Object.entries(switches).flatMap(([type, names]) => {
      const setting = (all: readonly (Element | undefined)[]): boolean | undefined => {
        const found = all.flatMap((each) => each?.children.filter(({ name }) => names.includes(name)) ?? [])
        const last = found.filter(({ name }, at) => found.findIndex((each) => each.name === name) === at)
        return last.length > 0 ? last.some(({ attributes }) => isOn(attributes.val)) : undefined
      }
      const [byCharacter = false, byParagraph = false] = [setting(styled), setting(inherited)]
      return (setting([own]) ?? byCharacter !== byParagraph) ? { type: type as MarkJson['type'] } : []
    })
  }
}

const nameOf = (style: Element): string =>
  (valueOf(style, 'name') ?? style.attributes.styleId ?? '').toLowerCase().replace(/[\s_-]/g, '')

function purposeOf(name: string): Purpose | undefined {
  if (name === 'title') return 'title'
  if (/^(?:toc|contents)(?:\d|heading)$/.test(name)) return 'contents'
  return /^(?:(?:intense|block)?quot(?:e|ations?)|blocktext)$/.test(name) ? 'quote' : undefined
}

/** An outline level counts from 0, and 9 means body text. */
function levelOf(properties: Element | undefined, styleName = ''): number | undefined {
  const outline = valueOf(properties, 'outlineLvl')
  const named = /^heading(\d)$/.exec(styleName)?.[1]
  if (named) return Number(named)
  if (outline !== undefined) return Number(outline) + 1
  return /^chapter(?:title|heading|head)?$/.test(styleName) ? 1 : undefined
}
