import type { Command, DiffPart, Story } from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import { putRecords } from '../ledger/effects.js'
import { carryBlocks, type Carried } from '../ledger/moves.js'
import { counted } from '../story/counted.js'
import { describe, labelOf } from '../story/describe.js'
import { succession } from '../story/succession.js'
import {
  blockRange,
  blocksIn,
  countWords,
  entanglement,
  isBlank,
  quote,
  readFlow,
  type Flow,
} from '../text/index.js'
import { executed, type Handler } from './handler.js'
import { checkShowsText, noteTarget } from './targets.js'

type MoveText = Extract<Command, { type: 'text.move' }>

const missing = (title: string): InkwardenError =>
  new InkwardenError('stale', `That paragraph is no longer in “${title}”.`, {
    remedy: 'Choose the passage again.',
  })

/** Its first and last words. */
function excerpt(text: string): DiffPart[] {
  const words = quote(text, Infinity).slice(1, -1)
  const ending = words.slice(-120).replace(/^\S{0,20} |^[\udc00-\udfff]/, '')
  return [{ kind: 'same', text: words.length > 300 ? `${quote(words, 120).slice(1, -1)} ${ending}` : words }]
}

function impactOf(story: Story, { effect, threads, moved, stranded }: Carried): string[] {
  const destination = `“${labelOf(story, effect.id)}”`
  const named = (record: Carried['moved'][number]): string => describe(story, record).replace(/^t/, 'T')
  return [
    ...(threads > 0 ? [`${counted(threads, 'comment')} will go along`] : []),
    ...moved.map((record) => `${named(record)} follows its passage`),
    ...stranded.map(
      (record) => `${named(record)} cannot follow its passage, because ${destination} is not a scene`,
    ),
    ...(effect.heldUntil ? [`The text stays held back until “${labelOf(story, effect.heldUntil)}”`] : []),
    ...(effect.untainted ? [`${destination} will hold text that nobody has vouched for`] : []),
  ]
}

function placeIn(flow: Flow, { where, after }: MoveText): number | undefined {
  if (after !== undefined) return blockRange(flow, after, after)?.to
  return where === 'start' ? 0 : flow.text.length
}

export const moveText: Handler<MoveText> = {
  target: (story, { note }) => noteTarget(story.note(note)),
  others: ({ story }, { to }) => [noteTarget(story.note(to))],

  async basis(draft, { note, from, through }) {
    const flow = readFlow((await draft.committed(note)).doc)
    const span = blockRange(flow, from, through)
    return [span ? flow.text.slice(span.from, span.to) : '']
  },

  async execute({ draft }, command) {
    const [source, destination] = [draft.story.note(command.note), draft.story.note(command.to)]
    const [from, to] = [readFlow(await draft.text(source.id)), readFlow(await draft.text(destination.id))]
    const span = blockRange(from, command.from, command.through)
    const at = placeIn(to, command)
    if (!span || at === undefined) throw missing((span ? destination : source).title)
    checkShowsText(destination)
    if (isBlank(from)) return executed({ summary: `Move the text of “${source.title}”, which is empty` }, [])
    if (span.from >= span.to)
      throw new InkwardenError(
        'invalid_change',
        'The last paragraph to move comes before the first. Swap them.',
      )

    const text = from.text.slice(span.from, span.to)
    const paragraphs = blocksIn(from).filter((block) => block.from >= span.from && block.to <= span.to).length
    const amount =
      text.length === from.text.length
        ? 'all the text'
        : `${counted(paragraphs, 'paragraph')} (${counted(countWords(text), 'word')})`
    const place = command.after === undefined ? `to the ${command.where} of` : 'into'
    const summary = `Move ${amount} of “${source.title}” ${place} “${destination.title}”`
    if (source === destination && at >= span.from && at <= span.to) return executed({ summary }, [])
    const tangled = entanglement(from, to, { span, at })
    if (tangled) throw tangled

    const carried = await carryBlocks(draft, [source.id, destination.id], { span, at })
    const joins =
      text.length === from.text.length && [source, destination].every((note) => draft.story.isScene(note))
    const { changed, removed } = joins
      ? succession(draft.story, source, destination)
      : { changed: [], removed: [] }
    const followed = putRecords(draft, changed, removed)
    if ('broken' in followed) throw new InkwardenError('invalid_change', followed.broken)
    const impact = [
      ...(source === destination ? [] : impactOf(draft.story, carried)),
      ...(changed.length > 0 ? [`${counted(changed.length, 'record')} about the scene will go along`] : []),
    ]
    const preview = { summary, diff: excerpt(text), ...(impact.length > 0 && { impact }) }
    return { preview, done: [{ effects: [carried.effect] }, { effects: followed }] }
  },
}
