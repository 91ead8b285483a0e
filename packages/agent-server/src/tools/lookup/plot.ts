import { isOutsideStory, readDate, type StoryRecord } from '@inkwarden/protocol'
import { labelOf } from '../../story/describe.js'
import { namerOf } from '../../story/record-names.js'
import { concerns, joined, link, type Line, type Listing } from './listing.js'

export const timeline: Listing = (asked) => {
  const { story } = asked
  const dated: (Line & { at: number })[] = []
  const add = (date: string | undefined, record: StoryRecord, what: string): void => {
    if (date === undefined || (record.id !== asked.note?.id && !concerns(asked, record))) return
    dated.push({
      at: readDate(date)?.start ?? Number.MAX_SAFE_INTEGER,
      text: `${date}: ${what}`,
      about: [record],
    })
  }
  for (const { note } of story.binder.filter((row) => !isOutsideStory(row.note))) {
    const named = (): string => link(story, note.id)
    if (note.kind === 'character') {
      if (note.born) add(note.born, note, `${named()} is born`)
      if (note.died) add(note.died, note, `${named()} dies`)
    } else if (note.date && (note.kind === 'scene' || note.kind === 'chapter')) {
      add(
        note.date,
        note,
        joined(
          ', ',
          `${note.kind} ${named()}`,
          note.location && `at ${link(story, note.location)}`,
          note.duration,
        ),
      )
    }
  }
  const nameOfEvent = namerOf(story, story.all('event'))
  for (const event of story.all('event')) {
    const { id, start, end, thread, note } = event
    add(
      start,
      event,
      joined(
        ', ',
        `event “${nameOfEvent(id)}”`,
        end && `until ${end}`,
        thread && `thread “${labelOf(story, thread)}”`,
        note && `see ${link(story, note)}`,
      ),
    )
  }
  return dated.sort((a, b) => a.at - b.at)
}

export const releases: Listing = ({ story }) => {
  const nameOfRelease = namerOf(story, story.releases)
  return story.releases.map((release, index) => ({
    text: joined(
      ', ',
      `${index + 1}. “${nameOfRelease(release.id)}”`,
      release.ships && `ships ${link(story, release.ships)}`,
    ),
    about: [release],
  }))
}

export const setups: Listing = (asked) => {
  const { story } = asked
  const nameOfSetup = namerOf(story, story.all('setup'))
  return story
    .all('setup')
    .filter((setup) => concerns(asked, setup))
    .toSorted((a, b) => story.position(a.plantedIn ?? '') - story.position(b.plantedIn ?? ''))
    .map((setup) => {
      const { id, state, importance, technique, plantedIn, paidIn } = setup
      const facts = joined(
        ', ',
        state,
        importance,
        technique,
        plantedIn && `planted in ${link(story, plantedIn)}`,
        paidIn && `paid off in ${link(story, paidIn)}`,
      )
      return { text: `“${nameOfSetup(id)}”: ${facts}`, about: [setup] }
    })
}

export const threads: Listing = (asked) => {
  const { story } = asked
  const nameOfThread = namerOf(story, story.all('thread'))
  return story
    .all('thread')
    .toSorted((a, b) => a.name.localeCompare(b.name))
    .flatMap((thread): Line[] => {
      const cells = story
        .referringTo(thread.id, 'cell')
        .filter((cell) => concerns(asked, cell))
        .sort((a, b) => story.position(a.scene) - story.position(b.scene))
      if (cells.length === 0 && !concerns(asked, thread)) return []
      const text = joined(
        ', ',
        `“${nameOfThread(thread.id)}”`,
        thread.resolvedIn && `resolved in ${link(story, thread.resolvedIn)}`,
      )
      return [
        { text, about: [thread] },
        ...cells.map((cell) => ({ text: `  ${link(story, cell.scene)}: ${cell.text}`, about: [cell] })),
      ]
    })
}

export const canvases: Listing = ({ story, note: only }) => {
  const shown = (id: string): string => {
    const card = story.find('canvasCard', id)
    return card?.note ? link(story, card.note) : `“${card?.text}”`
  }
  return story.binder
    .filter(({ note }) => note.kind === 'canvas' && (!only || note === only))
    .flatMap(({ note }): Line[] => [
      { text: `${link(story, note.id)}:`, about: [note] },
      ...story
        .referringTo(note.id, 'canvasCard', 'canvas')
        .sort((a, b) => a.y - b.y || a.x - b.x)
        .map((card) => {
          const arrows = story.referringTo(card.id, 'arrow', 'from')
          const out = arrows.map(({ to, label }) => joined(' ', `→ ${shown(to)}`, label && `(${label})`))
          const ends = arrows.flatMap(({ to }) => story.find('canvasCard', to) ?? [])
          return {
            text: `  ${joined(' ', shown(card.id), out.join('; '))}`,
            about: [card, ...arrows, ...ends],
          }
        }),
    ])
}
