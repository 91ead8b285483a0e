import { fieldsOf, isOutsideStory, type NoteKind } from '@inkwarden/protocol'
import { showValue, spoken } from '../../story/describe.js'
import { knownAt } from '../../story/sheet.js'
import { concerns, joined, link, type Listing } from './listing.js'

/** Too long for a list. `read` gives them. */
const longFields = ['arc', 'appearance', 'states', 'image']

/** Notes of one kind with their short fields. With a note: those inside it, or whose fields name it. */
export const notesOf =
  (kind: NoteKind): Listing =>
  (asked) => {
    const { story, note: about } = asked
    const inside = new Set(about ? story.below(about.id).map(({ note }) => note) : [])
    return story.binder
      .map(({ note }) => note)
      .filter((note) => (kind === 'scene' ? story.isScene(note) : note.kind === kind))
      .filter((note) => note === about || inside.has(note) || concerns(asked, note))
      .map((note) => {
        const fields = fieldsOf(note.kind)
          .filter((field) => !longFields.includes(field) && note[field] !== undefined)
          .map((field) => `${spoken(field)}: ${showValue(story, 'note', field, note[field])}`)
        const facts = joined('; ', isOutsideStory(note) && note.canon, ...fields)
        return {
          text: joined(' ', link(story, note.id), facts && `(${facts})`, note.synopsis),
          about: [note],
        }
      })
  }

export const relationships: Listing = (asked) => {
  const { story } = asked
  return story
    .all('relationship')
    .filter((record) => concerns(asked, record))
    .map((record) => {
      const [from, to] = [link(story, record.from), link(story, record.to)]
      const sides = record.reverse
        ? `${from} is ${record.label} of ${to}, who is ${record.reverse} of ${from}.`
        : `${from} and ${to}: ${record.label}.`
      return { text: joined(' ', sides, record.remark), about: [record] }
    })
}

export const knowledge: Listing = (asked) => {
  const { story, scene } = asked
  const when = (id: string | undefined): number => (id === undefined ? -1 : story.position(id))
  const last = scene && (story.below(scene.id).findLast(({ note }) => story.isScene(note))?.note ?? scene)
  const characters = new Set(story.all('knowledge').map(({ character }) => character))
  return (last ? [...characters].flatMap((id) => knownAt(story, id, last)) : story.all('knowledge'))
    .filter((record) => concerns(asked, record))
    .toSorted((a, b) => when(a.scene) - when(b.scene))
    .map((record) => {
      const [who, what] = [link(story, record.character), link(story, record.secret)]
      const since = record.scene ? `from ${link(story, record.scene)} on` : 'from the start'
      return {
        text: `${who} ${record.mistaken ? 'is mistaken about' : 'knows'} ${what} ${since}.`,
        about: [record],
      }
    })
}

export const comments: Listing = (asked) => {
  const { story, note } = asked
  const within = note && new Set([note.id, ...story.below(note.id).map((row) => row.note.id)])
  const byTime = (a: { createdAt: string }, b: { createdAt: string }): number =>
    a.createdAt.localeCompare(b.createdAt)
  return story
    .all('comment')
    .filter((comment) => !comment.replyTo && (!within || within.has(comment.note)))
    .toSorted(
      (a, b) =>
        Number(a.resolved) - Number(b.resolved) ||
        story.position(a.note) - story.position(b.note) ||
        byTime(a, b),
    )
    .map((first) => {
      const thread = [first, ...story.referringTo(first.id, 'comment').sort(byTime)]
      const place = joined(
        ' ',
        `#${first.id} in ${link(story, first.note)}`,
        first.anchor && `on “${first.anchor.quote}”`,
        first.resolved && '(resolved)',
      )
      return {
        text: [place, ...thread.map(({ author, text }) => `  ${author}: ${text}`)].join('\n'),
        about: thread,
        quotes: first.anchor && first.note,
      }
    })
}

export const assets: Listing = ({ story }) =>
  story.all('asset').map((asset) => ({ text: `#${asset.id} ${asset.kind}: ${asset.name}`, about: [asset] }))
