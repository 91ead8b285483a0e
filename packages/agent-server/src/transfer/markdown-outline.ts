import {
  canonStatuses,
  Label,
  limits,
  NoteFields,
  NoteKind,
  references,
  type StoryField,
  type StoryFields,
} from '@inkwarden/protocol'
import { z } from 'zod'
import { readLabel } from './heading-label.js'
import { isMatter } from './text-headings.js'

export interface Heading {
  level: number
  title: string
  /** Whether any text comes between it and the next heading. */
  hasText: boolean
}

const referenceFields = references.note
  .map(({ field }) => field as StoryField)
  .filter((field) => field in NoteFields.shape)

/** What a heading stands for: a note, the title of the book, or a heading within a note's text. */
export const Role = NoteFields.omit({
  title: true,
  ...(Object.fromEntries(referenceFields.map((field) => [field, true])) as object),
})
  .partial()
  .extend({
    kind: z.union([NoteKind, z.enum(['title', 'heading'])]),
    level: z.number().min(0).max(100).optional(),
    canon: z.enum(canonStatuses).exclude(['retconned']).optional(),
    /** The fields that name other notes, by their titles. */
    names: z.partialRecord(z.enum(referenceFields), z.array(Label).max(limits.labels)).optional(),
  })
export type Role = z.infer<typeof Role>

/** A note's typed fields for its role. Its release and its picture are not notes, and are left out. */
export function statedFields(fields: StoryFields, titles: ReadonlyMap<string, string>): Partial<Role> {
  const entries = Object.entries(fields) as [StoryField, unknown][]
  const names = entries
    .filter(([field]) => referenceFields.includes(field))
    .map(([field, ids]) => [field, [ids].flat().flatMap((id) => titles.get(id as string) ?? [])] as const)
    .filter(([, named]) => named.length > 0)
  return {
    ...Object.fromEntries(entries.filter(([field]) => !referenceFields.includes(field))),
    ...(names.length > 0 && { names: Object.fromEntries(names) }),
  }
}

/** A comment that an export puts above a heading, to say what the heading alone does not. */
export function writeRole(role: Role): string {
  return `<!-- ${JSON.stringify(role).replace(/[<>\u2028\u2029]|-(?=-)/g, (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, '0')}`)} -->`
}

export function readRole(source: string): Role | undefined {
  if (!source.startsWith('<!-- {') || !source.endsWith('} -->')) return undefined
  try {
    return Role.parse(JSON.parse(source.slice('<!--'.length, -'-->'.length)))
  } catch {
    // Somebody else's comment, or one edited by hand: it stays in the text.
    return undefined
  }
}

const shallowest = (headings: readonly Heading[]): number =>
  headings.reduce((least, { level }) => Math.min(least, level), Infinity)

/** Reads an outline as a writer would mean it. The chapters are at one level, with parts above it. */
export function rolesOf(headings: readonly Heading[]): (Role & { level: number })[] {
  const all = headings.map((heading, index) => {
    const label = readLabel(heading.title)
    const holds = (headings[index + 1]?.level ?? 0) > heading.level
    return { ...heading, type: label?.type, matter: label !== undefined && isMatter(label), holds }
  })
  const [first, ...rest] = all
  const labelled = rest.filter(({ type }) => type === 'chapter' || type === 'part').length
  const standsOut = first && (first.level < shallowest(rest) || (!first.hasText && labelled > 0))
  const hasTitle = standsOut && rest.length > 0 && (first.type === undefined || first.type === 'numeral')
  const story = (hasTitle ? rest : all).filter(({ matter }) => !matter)

  let chapterLevel = shallowest(story.filter(({ type }) => type === 'chapter'))
  if (chapterLevel === Infinity) {
    chapterLevel = shallowest(story)
    const top = story.filter(({ level }) => level === chapterLevel)
    const below = story.filter(({ level }) => level > chapterLevel)
    const areScenes = below.some(({ title }) => /^(?:scene|scène|szene|escena|сцена)(?: |$)/i.test(title))
    const areParts =
      top.some(({ type, holds }) => type === 'part' && holds) ||
      (below.length > top.length && top.every(({ holds, hasText }) => holds && !hasText))
    if (areParts && !areScenes) chapterLevel = shallowest(below)
  }
  const storyStart = all.indexOf(story[0]!)
  const storyEnd = all.findLastIndex(({ level, matter }) => !matter && level <= chapterLevel)

  return all.map(({ level, type, matter, holds, hasText }, index) => {
    if (index === 0 && hasTitle) return { kind: 'title', level }
    if (type === 'chapter' && !(holds && level < chapterLevel))
      return { kind: 'chapter', level: Math.min(level, chapterLevel) }
    if (matter && index < storyStart)
      return { kind: 'note', level: holds ? Math.max(level, chapterLevel) : level }
    if (level > chapterLevel) return { kind: 'heading', level }
    if (matter && (index > storyEnd || type === 'contents')) return { kind: 'note', level }
    if (level < chapterLevel && holds) return { kind: 'folder', level }
    // A part may be written at the level of its own chapters.
    if (type === 'part' && (all[index + 1]?.type === 'chapter' || !hasText))
      return { kind: 'folder', level: level - 0.5 }
    return { kind: 'chapter', level }
  })
}
