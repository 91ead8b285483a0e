import { references, type Preview, type RecordType, type Story, type StoryRecord } from '@inkwarden/protocol'

/** What a type of record is called in a sentence. */
export const nouns: Record<RecordType, string> = {
  note: 'note',
  comment: 'comment',
  relationship: 'relationship',
  release: 'release',
  knowledge: 'knowledge record',
  setup: 'setup',
  thread: 'thread',
  cell: 'plot grid cell',
  event: 'event',
  canvasCard: 'canvas card',
  arrow: 'arrow',
  asset: 'asset',
  visualStyle: 'visual style',
  graphScene: 'scene',
  beat: 'beat',
  edge: 'edge',
  variable: 'variable',
}

const firstWords = (text: string): string => {
  const line = [...text.replace(/\s+/g, ' ').trim()]
  return line.length > 40 ? `${line.slice(0, 40).join('')}…` : line.join('')
}

/** The words that a stored record goes by. Empty for one that has none of its own. */
export function labelOf(story: Story, id: string | undefined): string {
  const record = id === undefined ? undefined : story.records.get(id)
  if (!record) return ''
  if ('title' in record) return record.title
  if ('name' in record) return record.name
  if (record.type === 'canvasCard' && record.note) return labelOf(story, record.note)
  return 'text' in record ? firstWords(record.text ?? '') : ''
}

/** Such as `the relationship of “Mara” and “Tom”`. */
export function describe(story: Story, record: StoryRecord): string {
  const named = (id: string): string => `“${labelOf(story, id)}”`
  switch (record.type) {
    case 'note':
      return `“${record.title}”`
    case 'comment':
      return `a comment on ${named(record.note)}`
    case 'relationship':
      return `the relationship of ${named(record.from)} and ${named(record.to)}`
    case 'knowledge':
      return `what ${named(record.character)} knows of ${named(record.secret)}`
    case 'cell':
      return `the cell of ${named(record.thread)} in ${named(record.scene)}`
    case 'canvasCard':
      return `the card “${record.note ? labelOf(story, record.note) : firstWords(record.text ?? '')}” on ${named(record.canvas)}`
    case 'visualStyle':
      return 'the visual style'
    case 'arrow':
      return `the arrow from ${named(record.from)} to ${named(record.to)}`
    case 'beat':
      return `a beat of ${named(record.scene)}`
    case 'edge':
      return `the edge from ${named(record.from)}${record.to ? ` to ${named(record.to)}` : ''}`
    default:
      return `the ${nouns[record.type]} “${'title' in record ? record.title : record.name}”`
  }
}

/** `firstAppearance` as `first appearance`. */
export const spoken = (field: string): string =>
  field.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`)

/** A field's value for a person or a model to read, with names in place of ids. */
export function showValue(story: Story, type: RecordType, field: string, value: unknown): string {
  if (value === undefined || value === null) return ''
  if (typeof value === 'boolean') return value ? 'yes' : 'no'
  if (references[type].some((reference) => reference.block === field)) return 'a marked passage'
  const isReference = references[type].some((reference) => reference.field === field)
  if (Array.isArray(value))
    return value
      .map((each) => showValue(story, type, field, each))
      .filter(Boolean)
      .join(', ')
  if (typeof value === 'object')
    return Object.entries(value)
      .map(([name, text]) => `${name}: ${text}`)
      .join(', ')
  if (!isReference) return String(value)
  return story.has(value as string) ? labelOf(story, value as string) : ''
}

/** The fields of `changes` that would read differently, for a card. */
export function showChanges(
  story: Story,
  type: RecordType,
  before: object,
  changes: object,
): NonNullable<Preview['fields']> {
  return Object.entries(changes)
    .filter(([field, value]) => value !== undefined && !(field === 'order' && typeof value === 'string'))
    .map(([field, value]) => ({
      name: spoken(field),
      before: showValue(story, type, field, (before as Record<string, unknown>)[field]),
      after: showValue(story, type, field, value),
    }))
    .filter((field) => field.before !== field.after)
}
