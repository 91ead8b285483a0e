import { noteKinds, type Note, type NoteKind } from '@inkwarden/protocol'
import { notesNamed } from '../../story/naming.js'
import { oneOf, schemaOf, settled, text, type Asked, type Change, type Recogniser } from './asked.js'
import { holdsOrder } from './mood.js'
import { newNameIn } from './new-names.js'
import { prompts } from './prompts.js'
import { asSentence, bare } from './values.js'

const kindWords: Record<string, NoteKind> = {
  ...Object.fromEntries(noteKinds.map((kind) => [kind, kind])),
  place: 'location',
  setting: 'location',
  object: 'prop',
  item: 'prop',
  secret: 'lore',
  person: 'character',
  page: 'note',
}
const kindPattern = `(${Object.keys(kindWords).join('|')})\\b(?! (?:event|card|break|field|title|name|heading|date|synopsis)\\b)`

const creating = new RegExp(
  `(?:(?<!(?:n['’]?t|not|no longer|never) )\\b(?:create|add|make|start|need|want|like|have|set up|open(?: up)?|give me|gimme)(?: me)? (?:an?|another)(?: new| empty| blank| plain)?|\\b(?:add|put|log) .* as an?(?: new)?|^(?:create|add)(?: new)?|^new|^another(?= \\w+(?::|$| [-–—] | called))|\\ba new|\\banother(?= \\w+\\W.*\\b(?:create|add|make) one)) ${kindPattern}`,
  'i',
)

function siblingBefore({ story }: Asked, note: Note): Note | undefined {
  const siblings = story.children(note.parent)
  return siblings[siblings.indexOf(note) - 1]
}

const groups: Record<string, NoteKind> = {
  cast: 'character',
  characters: 'character',
  places: 'location',
  locations: 'location',
  props: 'prop',
  factions: 'faction',
}

/** The kind of note that “add Ann to the cast” is about. */
export const groupIn = (order: string): NoteKind | undefined =>
  groups[
    new RegExp(`(?<=^|\\b(?:the|my|under) )(?:${Object.keys(groups).join('|')})\\b`, 'i')
      .exec(order)?.[0]
      .toLowerCase() ?? ''
  ]

export function create(asked: Asked): Change {
  const { message, order } = asked
  // In “a note for a new character” the last word for a kind is the one meant.
  const said = [...order.matchAll(new RegExp(`\\b${kindPattern}`, 'gi'))].filter(
    ([word]) => creating.test(order) || /^(?:character|location|faction|prop)$/i.test(word),
  )
  const kinds = said.map(([word]) => kindWords[word.toLowerCase()])
  const kind = kinds.find((each) => each !== 'note') ?? groupIn(order) ?? kinds[0]
  const before = kind && asked.after('before', kind)
  const after = before ? siblingBefore(asked, before) : asked.after('after', ...(kind ? [kind] : []))
  if (before && !after) return 'I can only create a note after another. Create it, and then move it.'
  const parent = after
    ? undefined
    : asked.after('in|to|under|inside', 'folder', ...(kind === 'scene' ? ['chapter' as const] : []))
  const place = { after: kind && after && asked.name(after), parent: parent && asked.name(parent) }
  const title = newNameIn(asked, asked.masked([before ?? after, parent].flatMap((note) => note ?? [])), {
    loosely: false,
    isLast: kind === 'note' && /^new note: [^,:]*$/i.test(message) && !parent,
  })
  if (
    title &&
    asked.after('like|as|for|about|of')?.kind === kind &&
    notesNamed(asked.story, title).length > 0
  )
    return `There is a note called “${title}” already. Give the new one’s name.`
  if (kind && title && creating.test(order)) {
    const about = /^["”]?(?:[,:]| [-–—]) (\p{L}.*)/u.exec(
      message.slice(message.indexOf(title) + title.length),
    )?.[1]
    const words = about && !holdsOrder(about) && asked.unexplained(/^$/).length > 0 ? bare(about) : ''
    const text = /\s/.test(words) ? asSentence(words) : undefined
    return settled('create_note', { kind, title, text, ...place })
  }
  return {
    tool: 'create_note',
    prompt: prompts.create(message),
    schema: schemaOf({
      kind: oneOf(kind ? [kind] : noteKinds),
      title: text,
      text: { ...text, maxLength: message.length },
    }),
    fixed: place,
    optional: 'text',
    said: ['title'],
  }
}

export const plainCreate: Recogniser = (asked) =>
  creating.test(asked.order) && !/^add a note (?:to|that)\b|\b(?:where|in which)\b/i.test(asked.order)
    ? create(asked)
    : undefined
