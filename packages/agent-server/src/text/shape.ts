import { blockStyles, closedName, fragmentName, markSpecs, nodeSpecs } from '@inkwarden/protocol/document'
import { InkwardenError } from '@inkwarden/protocol/run'
import * as Y from 'yjs'
import { childrenOf, closedOf, fragmentOf } from './document.js'
import type { Attrs, NodeName } from './flow.js'
import { rememberedByBlock } from './remembered.js'

type Check = (value: unknown) => boolean
const isString: Check = (value) => typeof value === 'string'
const isPlain: Check = (value) =>
  value === null || ['string', 'number', 'boolean', 'undefined'].includes(typeof value)
const fields =
  (checks: Record<string, Check>): Check =>
  (value) =>
    typeof value === 'object' &&
    value !== null &&
    Object.entries(checks).every(([name, check]) => check((value as Attrs)[name])) &&
    Object.entries(value).every(([name, each]) => Object.hasOwn(checks, name) || isPlain(each))
const optional =
  (check: Check): Check =>
  (value) =>
    value === undefined || value === null || check(value)
const blockFormat = {
  style: (value: unknown) => (blockStyles as readonly unknown[]).includes(value),
  indent: (value: unknown) => Number.isInteger(value) && (value as number) >= 0 && (value as number) <= 100,
}
const suggestion = {
  id: isString,
  by: isString,
  text: optional(isString),
  was: optional(fields(blockFormat)),
}

/** By the name of a mark or of a node's attribute. A mark that is not here has no attributes. */
const valueChecks: Record<string, Check> = {
  ...blockFormat,
  id: isString,
  reveal: isString,
  link: fields({ href: isString }),
  noteLink: fields({ note: isString }),
  authored: fields({ op: isString, ai: (value) => typeof value === 'boolean' }),
  insertion: fields(suggestion),
  deletion: fields(suggestion),
}

function refuse(what: string): never {
  throw new InkwardenError('bad_request', `The editor sent ${what}, which a note cannot hold.`, {
    remedy: 'Reload the page.',
  })
}

function checkAttrs(attrs: Attrs, known: object): void {
  for (const [name, value] of Object.entries(attrs)) {
    const label = JSON.stringify(name.slice(0, 40))
    if (!Object.hasOwn(known, name)) refuse(`formatting named ${label}`)
    if (!(valueChecks[name] ?? fields({}))(value)) refuse(`a malformed value for ${label}`)
  }
}

function checkText(text: Y.XmlText, marks: object): void {
  if (text._map.size > 0) refuse('data beside the text')
  for (let item = text._start; item; item = item.right) {
    const { content } = item
    if (item.deleted || content instanceof Y.ContentString) continue
    if (!(content instanceof Y.ContentFormat)) refuse('an object inside text')
    // A mark with no text after it counts too, since the next keystroke there would take it on.
    if (content.value !== null) checkAttrs({ [content.key]: content.value }, marks)
  }
}

function checkElement(element: unknown, allowed: NodeName[]): void {
  const name = allowed.find((name) => element instanceof Y.XmlElement && element.nodeName === name)
  if (!name || !(element instanceof Y.XmlElement))
    refuse(`something in the place of a ${allowed.join(' or ')}`)
  checkAttrs(element.getAttributes(), nodeSpecs[name].attrs)
  if (!('content' in nodeSpecs[name]) && element.length > 0) refuse(`content inside a ${name}`)
  for (const child of childrenOf(element)) {
    if (child instanceof Y.XmlText) checkText(child, name === 'footnote' ? {} : markSpecs)
    else if (name === 'footnote') refuse('an object inside a footnote')
    else checkElement(child, ['hardBreak', 'footnote'])
  }
}

const checkBlocks = rememberedByBlock((block) => checkElement(block, ['paragraph', 'sceneBreak']))

/** Throws `bad_request` if the document holds anything that the schema cannot read. */
export function checkShape(doc: Y.Doc): void {
  const closed = closedOf(doc)
  const roots = [...doc.share.keys()].filter((name) => name !== fragmentName && name !== closedName)
  const isIdSet = !closed._start && [...closed.values()].every((value) => value === true)
  if (roots.length > 0 || fragmentOf(doc)._map.size > 0 || !isIdSet) refuse('data beside the text')
  checkBlocks(doc)
}
