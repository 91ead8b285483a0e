import { Story } from '@inkwarden/protocol'
import { newNote } from '#src/story/binder.js'
import { proseOf } from '#src/story/links-prose.js'
import { Links } from '#src/story/links.js'

/** A line is a paragraph, `[[id]]` or `[[id|words]]` a link, and a leading `{id}` the release that holds it back. */
function proseFrom(text) {
  const blocks = text.split('\n').map((line, index) => {
    const [, reveal, rest] = /^(?:\{(\w+)\})?(.*)$/.exec(line)
    const content = rest.split(/\[\[(.*?)\]\]/).map((part, at) => {
      const [note, words = note] = part.split('|')
      return {
        type: 'text',
        ...(at % 2 ? { text: words, marks: [{ type: 'noteLink', attrs: { note } }] } : { text: part }),
      }
    })
    return { type: 'paragraph', attrs: { id: `p${index}`, reveal }, content }
  })
  return proseOf(blocks)
}

/** Records by id, in reading order. One without a `type` is a note, titled by its id, and may have `text`. */
export function linksIn(given) {
  const [records, texts] = [new Map(), new Map()]
  for (const [id, { text, type, ...fields }] of Object.entries(given)) {
    const place = { parent: null, order: String(records.size).padStart(4, '0') }
    const note = newNote(id, { kind: 'scene', title: id }, place, { origin: 'person', trusted: true })
    records.set(id, type ? { type, id, ...fields } : { ...note, ...fields })
    if (text !== undefined) texts.set(id, proseFrom(text))
  }
  return new Links(new Story(records), texts)
}
