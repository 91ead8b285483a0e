import {
  importances,
  references,
  setupStates,
  threadAxes,
  threadColours,
  type NoteKind,
  type Story,
} from '@inkwarden/protocol'
import type { Changes } from '../records'

/** One field of a record's form. */
export interface Control {
  field: string
  label: string
  /** A list is a choice among its words. */
  input: 'line' | 'text' | 'date' | 'flag' | 'colour' | 'reference' | readonly string[]
  required?: boolean
  hint?: string
  placeholder?: string
  /** It shares a row with its neighbour. */
  half?: boolean
  likely?: readonly NoteKind[]
  exclude?: readonly string[]
}

export interface Form {
  noun: string
  /** What a new record starts with. */
  initial?: (story: Story) => Changes
  /** The controls to show, given what has been entered. */
  controls: (values: Changes, story: Story) => Control[]
}

const refers = (field: string, label: string, more?: Partial<Control>): Control => ({
  field,
  label,
  input: 'reference',
  ...more,
})
const line = (field: string, label: string, more?: Partial<Control>): Control => ({
  field,
  label,
  input: 'line',
  ...more,
})
const [half, required] = [true, true]
const people = ['character', 'faction'] as const

export const forms = {
  relationship: {
    noun: 'relationship',
    controls({ from, to }, story) {
      const first = story.findNote(from as string)?.title ?? 'the first'
      const second = story.findNote(to as string)?.title ?? 'the second'
      return [
        refers('from', 'Between', { half, required, likely: people }),
        refers('to', 'And', { half, required, likely: people }),
        line('label', 'Label', {
          required,
          placeholder: 'friends, mother, rival',
          hint: `What ${first} is to ${second}.`,
        }),
        line('reverse', 'Label the other way', {
          hint: `What ${second} is to ${first}. Leave it empty if one label holds both ways.`,
        }),
        { field: 'remark', label: 'Remark', input: 'text' },
      ]
    },
  },
  release: {
    noun: 'release',
    initial: (story) => ({ order: (story.releases.at(-1)?.order ?? 0) + 1 }),
    controls: () => [
      line('title', 'Title', { required }),
      refers('ships', 'Ships', { hint: 'The folder or chapter that it reveals.' }),
    ],
  },
  knowledge: {
    noun: 'knowledge',
    controls: () => [
      refers('character', 'Character', { required }),
      refers('secret', 'Secret', { required, likely: ['lore'], hint: 'Any note can be a secret.' }),
      refers('scene', 'Learns it in', { placeholder: 'Always knew' }),
      { field: 'mistaken', label: 'What they believe is mistaken', input: 'flag' },
    ],
  },
  setup: {
    noun: 'setup',
    initial: () => ({ importance: 'minor', state: 'open' }),
    controls: () => [
      line('name', 'Name', { required, placeholder: 'The gun on the wall' }),
      line('technique', 'Technique', { placeholder: 'Omen, clue, red herring' }),
      refers('plantedIn', 'Planted in', { half }),
      refers('paidIn', 'Paid off in', { half }),
      { field: 'importance', label: 'Importance', input: importances, half },
      { field: 'state', label: 'State', input: setupStates, half },
    ],
  },
  thread: {
    noun: 'thread',
    initial: (story) => ({ axis: 'reading order', colour: leastUsedColour(story) }),
    controls: ({ axis }) => [
      line('name', 'Name', { required }),
      { field: 'colour', label: 'Colour', input: 'colour' },
      { field: 'axis', label: 'Runs by', input: threadAxes },
      ...(axis === 'story date'
        ? [line('fromDate', 'From', { input: 'date', half }), line('toDate', 'To', { input: 'date', half })]
        : [
            refers('fromScene', 'From', { half, placeholder: 'The first scene' }),
            refers('toScene', 'To', { half, placeholder: 'The last scene' }),
          ]),
      refers('resolvedIn', 'Resolved in', { placeholder: 'Not resolved' }),
    ],
  },
  event: {
    noun: 'event',
    controls: () => [
      line('title', 'Title', { required }),
      line('start', 'Start', { input: 'date', half, required, placeholder: '3 March 1889' }),
      line('end', 'End', { input: 'date', half }),
      refers('thread', 'Thread', { half }),
      refers('note', 'Anchored in', { half, likely: ['scene', 'chapter', 'timeline'] }),
    ],
  },
  arrow: {
    noun: 'arrow',
    controls({ from }, story) {
      const canvas = story.find('canvasCard', from as string)?.canvas
      const exclude = story.all('canvasCard').flatMap((card) => (card.canvas === canvas ? [] : card.id))
      return [
        refers('from', 'From', { half, required, exclude }),
        refers('to', 'To', { half, required, exclude }),
        line('label', 'Label'),
      ]
    },
  },
} satisfies Record<string, Form>
export type FormType = keyof typeof forms

function leastUsedColour(story: Story): string | undefined {
  const uses = (colour: string): number => story.all('thread').filter((each) => each.colour === colour).length
  return threadColours.toSorted((a, b) => uses(a) - uses(b))[0]
}

/** The form's values with one field set, and with what follows from that. */
export function withField(of: FormType, values: Changes, field: string, value: unknown): Changes {
  const next = { ...values, [field]: value }
  const block = blockFieldOf(of, field)
  if (block && value !== values[field]) next[block] = undefined
  if (field === 'paidIn' && values.state !== 'dropped') next.state = value ? 'paid off' : 'open'
  return next
}

/** The field that narrows a reference to one passage of its note. */
export function blockFieldOf(of: FormType, field: string): string | undefined {
  return references[of].find((reference) => reference.field === field)?.block
}
