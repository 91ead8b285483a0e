import type { CitationGroup, Note } from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import { linksOf, withMentions } from '../../authority/links.js'
import { counted } from '../../story/counted.js'
import { mentionsOf } from '../../story/links-mentions.js'
import { sheetOf } from '../../story/sheet.js'
import { joined, link, type Asked, type Line, type Listing } from './listing.js'

function needed({ note }: Asked, what: string): Note {
  if (note) return note
  throw new InkwardenError('bad_request', `Give the note whose ${what} you want.`)
}

export const links: Listing = async (asked) => {
  const { story } = asked
  const note = needed(asked, 'links')
  const all = await linksOf(asked.reading).then(withMentions)
  const lineOf =
    (verb: string) =>
    ({ from, to, count, first }: CitationGroup): Line => ({
      text: `${link(story, from)} ${verb} ${link(story, to)}${count > 1 ? ` ${counted(count, 'time')}` : ''}: ${first[0]?.sentence ?? ''}`,
      about: [story.note(to)],
      quotes: from,
    })
  return [
    ...[...all.incoming(note.id), ...all.outgoing(note.id)].map(lineOf('links to')),
    ...mentionsOf(all, note.id).map(lineOf('names, without a link,')),
  ]
}

export const sheet: Listing = async (asked) => {
  const { story } = asked
  const character = needed(asked, 'sheet')
  if (character.kind !== 'character')
    throw new InkwardenError(
      'bad_request',
      `“${character.title}” is a ${character.kind}. Only a character has a sheet.`,
    )
  return sheetOf(await linksOf(asked.reading), character).map(
    ({ scene, presence, date, age, place, knows }): Line => {
      const known = knows.flatMap((id) => story.find('knowledge', id) ?? [])
      const secrets = (mistaken: boolean): string =>
        known
          .filter((each) => each.mistaken === mistaken)
          .map(({ secret }) => link(story, secret))
          .join(', ')
      const facts = joined(
        '; ',
        presence === 'viewpoint' && 'viewpoint',
        presence === undefined && 'not present',
        date,
        age && `aged ${age}`,
        place && `at ${link(story, place)}`,
        secrets(false) && `knows ${secrets(false)}`,
        secrets(true) && `is mistaken about ${secrets(true)}`,
      )
      return { text: joined(': ', link(story, scene), facts), about: [story.note(scene), ...known] }
    },
  )
}
