import { z } from 'zod'
import { noteNamed } from '../../story/naming.js'
import { Words } from '../record-changes.js'
import { defineTool, PageNumber } from '../tool.js'
import { assets, comments, knowledge, notesOf, relationships } from './cast.js'
import { links, sheet } from './links.js'
import { pageOfLines, type Listing } from './listing.js'
import { canvases, releases, setups, threads, timeline } from './plot.js'

const listings = {
  characters: notesOf('character'),
  locations: notesOf('location'),
  factions: notesOf('faction'),
  props: notesOf('prop'),
  lore: notesOf('lore'),
  research: notesOf('research'),
  scenes: notesOf('scene'),
  sheet,
  links,
  timeline,
  relationships,
  knowledge,
  setups,
  threads,
  releases,
  comments,
  canvases,
  assets,
} satisfies Record<string, Listing>

export const lookup = defineTool({
  name: 'lookup',
  description: 'List the story’s records.',
  input: z.object({
    what: z.enum(Object.keys(listings) as (keyof typeof listings)[]),
    note: Words.describe('Only what concerns this note'),
    scene: Words.describe('Knowledge by this scene'),
    page: PageNumber,
  }),
  async read({ what, page = 1, ...names }, { reading, pageTokens }) {
    const { story } = reading
    const [note, scene] = [names.note, names.scene].map((name) =>
      name?.trim() ? noteNamed(story, name) : undefined,
    )
    const lines = await listings[what]({ reading, story, note, scene })
    const about = note ? ` for “${note.title}”` : ''
    const asked = [note, scene].flatMap((each) => each?.id ?? [])
    const summary = `Looked up ${what}${about}`
    if (lines.length === 0)
      return {
        text: `Nothing is recorded under ${what}${about}. The text may still say: use search.`,
        summary,
        sources: [],
        named: asked,
      }

    return { ...pageOfLines(story, lines, page, pageTokens), summary }
  },
})
