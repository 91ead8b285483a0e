import { compile, isOutsideStory, limits } from '@inkwarden/protocol'
import { z } from 'zod'
import { counted } from '../story/counted.js'
import { nameOf } from '../story/naming.js'
import { pageFooter } from './pages.js'
import { defineTool, PageNumber } from './tool.js'

export const search = defineTool({
  name: 'search',
  description: 'Find passages in all notes. Use a few distinctive words.',
  input: z.object({
    query: z.string().trim().min(1).max(1_000),
    page: PageNumber,
    limit: z.int().min(1).optional(),
  }),
  async read({ query, page = 1, limit: asked = limits.searchHits }, { reading }) {
    const { story } = reading
    const limit = Math.min(asked, limits.searchHitsMost)
    const { hits, total, partial } = await reading.search(query, {
      offset: (page - 1) * limit,
      limit,
      loose: true,
    })
    const summary = `Searched for “${query.slice(0, 80)}”`
    const graphs = reading.access.switches.branching ? compile(story).chapters : undefined
    const sources = hits.flatMap(({ noteId }) => [
      noteId,
      ...(graphs?.get(noteId)?.scenes ?? []).flatMap(({ beats, edges }) =>
        [...beats, ...edges].map(({ id }) => id),
      ),
    ])
    if (total === 0) return { text: 'Nothing found. Try fewer or other words.', summary, sources }
    if (hits.length === 0)
      return { text: `The search has only ${counted(total, 'result')}.`, summary, sources }
    const lines = hits.map(({ noteId, passage }) => {
      const note = story.note(noteId)
      return `[[${nameOf(story, note)}]] ${isOutsideStory(note) ? `(${note.canon}) ` : ''}${passage}`
    })
    if (partial) lines.unshift('No note has all of those words. The closest:')
    return { text: lines.join('\n\n') + pageFooter(page, Math.ceil(total / limit)), summary, sources }
  },
})
