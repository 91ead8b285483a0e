import { Label, limits, noteKinds, noteStatuses, type NoteFields, type NoteKind } from '@inkwarden/protocol'
import { isNode, parseDocument, visit } from 'yaml'
import { oneLine } from './sections.js'

export interface FrontMatter {
  fields: Partial<NoteFields>
  /** The text after it, led by any of its words that no field can hold. */
  body: string
}

const kindWords: Record<string, NoteKind> = {
  ...Object.fromEntries(noteKinds.map((kind) => [kind, kind])),
  ...{ person: 'character', people: 'character', cast: 'character', place: 'location', item: 'prop' },
}

/** The kind that a word such as "Characters" or "place" names. */
export function kindNamed(word: string): NoteKind | undefined {
  const lower = word.toLowerCase()
  const known = [lower, lower.replace(/s$/, '')].find((each) => Object.hasOwn(kindWords, each))
  return known === undefined ? undefined : kindWords[known]
}

/** The YAML parser's time is not linear in the length of a map. */
const longestFrontMatter = 100_000

function parse(source: string): { entries: [string, unknown][]; comments: string[] } | undefined {
  // The failsafe schema reads every value as it is written: 007 is not 7, and "no" is not false.
  const document = parseDocument(source, { schema: 'failsafe', logLevel: 'silent' })
  const comments: (string | null | undefined)[] = [document.commentBefore, document.comment]
  let hasAliases = false
  visit(document, {
    Alias: () => void (hasAliases = true),
    Value: (_, node) => void (isNode(node) && comments.push(node.commentBefore, node.comment)),
  })
  const value: unknown = document.errors.length > 0 || hasAliases ? undefined : document.toJS()
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return undefined
  return { entries: Object.entries(value), comments: comments.flatMap((each) => each?.trim() || []) }
}

function spell(value: unknown): string {
  if (Array.isArray(value))
    return value.map(spell).join(value.every((each) => typeof each === 'string') ? ', ' : '; ')
  if (typeof value !== 'object' || value === null) return String(value ?? '').trim()
  return Object.entries(value)
    .map(([key, each]) => `${key}: ${spell(each)}`)
    .join(', ')
}

/** Puts a value in the field that its key names, if there is one and it fits. */
function fill(fields: Partial<NoteFields>, key: string, value: unknown): boolean {
  const text = spell(value)
  const set = <Name extends keyof NoteFields>(name: Name, to: NoteFields[Name] | undefined): boolean => {
    if (to === undefined || name in fields) return false
    fields[name] = to
    return true
  }
  const labels = (): string[] | undefined => {
    const all = (Array.isArray(value) ? value.map(spell) : text.split(',')).map(oneLine).filter(Boolean)
    return all.length <= limits.labels && all.every((each) => each.length <= limits.title)
      ? [...new Set(all)]
      : undefined
  }
  switch (key.toLowerCase()) {
    case 'title':
      return set('title', oneLine(text) || undefined)
    case 'kind':
    case 'type':
      return set('kind', kindNamed(text))
    case 'status':
      return set(
        'status',
        noteStatuses.find((each) => each === text.toLowerCase()),
      )
    case 'synopsis':
    case 'summary':
      return set('synopsis', text.length <= limits.synopsis ? text : undefined)
    case 'tag':
    case 'tags':
      return set('tags', labels())
    case 'alias':
    case 'aliases':
      return set('aliases', labels())
    default:
      return false
  }
}

/** Front matter that is not a plain YAML map stays in the text. */
export function readFrontMatter(text: string): FrontMatter {
  const match = /^\s*---[ \t]*\n(?!\n)(.*?)\n(?:---|\.\.\.)[ \t]*(?:\n|$)/s.exec(
    text.slice(0, longestFrontMatter),
  )
  const parsed = match && parse(match[1]!)
  if (!parsed) return { fields: {}, body: text }

  const fields: Partial<NoteFields> = {}
  const properties = new Map<string, string>()
  const left = parsed.comments
  for (const [key, value] of parsed.entries) {
    if (fill(fields, key, value)) continue
    const spelled = spell(value)
    const isName = Label.safeParse(key).data === key && key !== '__proto__'
    if (isName && spelled.length <= limits.propertyValue && properties.size < limits.labels)
      properties.set(key, spelled)
    else left.push(`${key}: ${spelled}`)
  }
  if (properties.size > 0) fields.properties = Object.fromEntries(properties)
  return { fields, body: [...left, text.slice(match[0].length)].join('\n\n') }
}
