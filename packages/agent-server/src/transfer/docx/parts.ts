import { posix } from 'node:path'
import { InkwardenError } from '@inkwarden/protocol/run'
import { SaxesParser } from 'saxes'
import { damaged, tooLarge } from '../refusals.js'
import type { Zip } from '../zip.js'

/** Names have no prefix, since programs and editions of the standard differ in their namespaces. */
export interface Element {
  name: string
  attributes: Record<string, string>
  children: readonly Element[]
  text: string
}

const deepest = 200
const mostElements = 5_000_000
const none: Element[] = []
const local = (name: string): string => name.slice(name.indexOf(':') + 1)

export const childOf = (parent: Element | undefined, name: string): Element | undefined =>
  parent?.children.find((child) => child.name === name)

export const childrenOf = (parent: Element | undefined, name: string): Element[] =>
  parent?.children.filter((child) => child.name === name) ?? []

export const valueOf = (parent: Element | undefined, name: string): string | undefined =>
  childOf(parent, name)?.attributes.val

/** The outermost elements of that name, at any depth. */
export const within = (parent: Element | undefined, name: string): Element[] =>
  parent?.children.flatMap((child) => (child.name === name ? child : within(child, name))) ?? []

/** A switch is on when it is there, unless its value says otherwise. */
export const isOn = (value: string | undefined): boolean =>
  !['0', 'false', 'off', 'none'].includes(value ?? '')

/** The parser expands no entities of a document's own, and fetches nothing. */
function parse(name: string, source: string): Element {
  const open: Element[] = [{ name: '', attributes: {}, children: none, text: '' }]
  const parser = new SaxesParser()
  const addText = (text: string): void => void (open.at(-1)!.text += text)
  let count = 0
  parser.on('opentag', (tag) => {
    if (++count > mostElements) throw tooLarge(`${name} has over ${mostElements} pieces of markup.`)
    const attributes: Element['attributes'] = {}
    for (const key in tag.attributes) attributes[local(key)] = tag.attributes[key]!
    const element = { name: local(tag.name), attributes, children: none, text: '' }
    const parent = open.at(-1)!
    if (parent.children === none) parent.children = [element]
    else (parent.children as Element[]).push(element)
    if (open.push(element) > deepest) throw new Error(`it is nested over ${deepest} deep`)
  })
  parser.on('closetag', () => void open.pop())
  parser.on('text', addText)
  parser.on('cdata', addText)
  parser.write(source).close()
  return open[0]!.children[0]!
}

async function readXml(zip: Zip, path: string): Promise<Element> {
  const bytes = await zip.read(path)
  try {
    return parse(zip.name, new TextDecoder('utf-8', { fatal: true }).decode(bytes))
  } catch (cause) {
    if (cause instanceof InkwardenError) throw cause
    throw damaged(zip.name, `${path} is not sound XML (${(cause as Error).message.slice(0, 100)})`, cause)
  }
}

/** One XML file of a Word document, with the other files and the web addresses that it refers to. */
export class Part {
  private constructor(
    private readonly zip: Zip,
    private readonly path: string,
    readonly root: Element | undefined,
    private readonly relations: ReadonlyMap<string | undefined, Element['attributes']>,
  ) {}

  /** With no path, the package itself. */
  static async open(zip: Zip, path = ''): Promise<Part> {
    const list = posix.join(posix.dirname(path), '_rels', `${posix.basename(path)}.rels`)
    const relations = zip.has(list) ? (await readXml(zip, list)).children : []
    const root = path ? await readXml(zip, path) : undefined
    return new Part(zip, path, root, new Map(relations.map(({ attributes }) => [attributes.Id, attributes])))
  }

  address(id: string | undefined): string | undefined {
    return this.relations.get(id)?.Target
  }

  /** The files of one type that are there, such as `styles`. */
  async related(type: string): Promise<Part[]> {
    const paths = [...this.relations.values()]
      .filter(({ Type }) => Type?.endsWith(`/${type}`))
      .map(({ Target = '' }) => posix.resolve('/', posix.dirname(this.path), Target).slice(1))
    const parts = []
    for (const path of new Set(paths)) if (this.zip.has(path)) parts.push(await Part.open(this.zip, path))
    return parts
  }
}
