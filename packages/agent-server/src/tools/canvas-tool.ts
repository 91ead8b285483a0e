import { newId, type Command, type RecordOf, type Story } from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import { z } from 'zod'
import { nameKey, noteNamed, notesNamed } from '../story/naming.js'
import { oneNamed } from '../story/record-names.js'
import { given, Name, Remove, setRecord, Words } from './record-changes.js'
import { defineTool } from './tool.js'

type Card = RecordOf<'canvasCard'>
type Spot = Pick<Card, 'x' | 'y'>

/** The room that a card needs, and how many go in a row. */
const grid = { width: 280, height: 160, columns: 4 }

function freeSpot(taken: readonly Spot[]): Spot {
  const cells = new Set(
    taken.flatMap(({ x, y }) =>
      [Math.floor, Math.ceil].flatMap((across) =>
        [Math.floor, Math.ceil].map((down) => `${across(x / grid.width)} ${down(y / grid.height)}`),
      ),
    ),
  )
  for (let index = 0; ; index++) {
    const [column, row] = [index % grid.columns, Math.floor(index / grid.columns)]
    if (!cells.has(`${column} ${row}`)) return { x: column * grid.width, y: row * grid.height }
  }
}

/** The card that some words mean, and what a new one would show: the note of that name, or else the words. */
function cardNamed(
  story: Story,
  cards: readonly Card[],
  words: string,
): { card?: Card; shows: Pick<Card, 'note' | 'text'> } {
  const note = notesNamed(story, words).length > 0 ? noteNamed(story, words).id : undefined
  const card =
    (note && cards.find((each) => each.note === note)) ||
    oneNamed(story, cards, words, (each) => each.text ?? '')
  return { card, shows: note ? { note } : { text: words } }
}

export const setCanvas = defineTool({
  name: 'set_canvas',
  description: 'Put a card on a canvas note, or an arrow between two cards.',
  destructive: true,
  input: z.object({
    canvas: Name,
    card: z.string().trim().min(1).max(2_000).describe('A note’s title, or free text'),
    arrow_to: Words.describe('Another card'),
    label: Words,
    remove: Remove,
  }),
  write({ canvas: name, card: words, arrow_to, label, remove }, story) {
    const canvas = noteNamed(story, name).id
    const cards = story.referringTo(canvas, 'canvasCard', 'canvas')
    const ends = [words, ...(arrow_to?.trim() ? [arrow_to.trim()] : [])].map((each) =>
      cardNamed(story, cards, each),
    )
    if (arrow_to?.trim() && nameKey(arrow_to) === nameKey(words))
      throw new InkwardenError('invalid_change', 'An arrow needs two different cards.')
    if (remove && ends.length === 1) return [setRecord('canvasCard', ends[0]?.card, {}, true)]
    if (label?.trim() && ends.length === 1)
      throw new InkwardenError('bad_request', 'A label belongs to an arrow. Give arrow_to too.')

    const commands: Command[] = []
    const taken: Spot[] = [...cards]
    const [from, to] = ends.map(({ card, shows }) => {
      if (card || remove) return card?.id
      const [record, spot] = [newId(), freeSpot(taken)]
      taken.push(spot)
      commands.push({
        type: 'record.create',
        record,
        of: 'canvasCard',
        fields: { canvas, ...shows, ...spot },
      })
      return record
    })
    if (ends.length === 1) return commands
    const arrow = story.referringTo(from ?? '', 'arrow', 'from').find((each) => each.to === to)
    return [
      ...commands,
      setRecord('arrow', arrow, { ...(arrow ? {} : { from, to }), label: given(label) }, remove),
    ]
  },
})
