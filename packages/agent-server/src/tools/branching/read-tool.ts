import {
  compile,
  graphText,
  isBrief,
  isOutsideStory,
  type Note,
  type ScriptFinding,
  type ScriptScene,
  type Story,
} from '@inkwarden/protocol'
import { literalOf } from '@inkwarden/protocol/rules'
import { z } from 'zod'
import { counted } from '../../story/counted.js'
import { labelOf } from '../../story/describe.js'
import { beatLine, edgeLine } from '../../story/graph-lines.js'
import { noteNamed } from '../../story/naming.js'
import { countWords } from '../../text/index.js'
import { assets, notesOf } from '../lookup/cast.js'
import { joined, link, pageOfLines, type Asked, type Line, type Listing } from '../lookup/listing.js'
import { Words } from '../record-changes.js'
import { defineTool, PageNumber } from '../tool.js'
import { sceneNamed, sceneNamer } from './scene-names.js'

const plain = (text: string): Line => ({ text, about: [] })

function findingLines(story: Story, chosen: (finding: ScriptFinding) => boolean): Line[] {
  return compile(story)
    .findings.filter(chosen)
    .map(({ level, message, record }) => ({
      text: `${level}: ${message}`,
      about: [story.records.get(record) ?? []].flat(),
    }))
}

function heading(scene: ScriptScene, name: string): string {
  const marks = joined(
    ', ',
    scene.entry && 'entry',
    scene.ending && 'ending',
    counted(scene.beats.length, 'beat'),
  )
  return `${name} (${marks})`
}

function chapters({ story }: Asked): Line[] {
  return [...compile(story).chapters.values()].map(({ note, scenes }) => {
    const entries = scenes.filter(({ entry }) => entry)
    const facts = joined(
      ', ',
      counted(scenes.length, 'scene'),
      counted(scenes.filter(({ ending }) => ending).length, 'ending'),
      counted(countWords(graphText(story, note.id)), 'word'),
      ...entries.map(({ title }) => `entry “${title}”`),
    )
    return { text: `${link(story, note.id)}: ${facts}`, about: [note, ...entries] }
  })
}

/** Every chapter's, if none is named. */
function graph({ story, note: only }: Asked): Line[] {
  const { chapters, scenes: all } = compile(story)
  const nameOf = sceneNamer(story)
  return [...chapters.values()]
    .filter(({ note }) => !only || note.id === only.id)
    .flatMap(({ note, scenes }) => [
      { text: `Chapter ${link(story, note.id)}`, about: [note] },
      ...scenes.flatMap((scene) => [
        { text: heading(scene, nameOf(scene.id)), about: [scene] },
        ...scene.edges.map((edge) => {
          const target = all.get(edge.to ?? '')
          const away = target && target.chapter !== note.id ? ` (in ${link(story, target.chapter)})` : ''
          return { text: `  ${edgeLine(edge, nameOf)}${away}`, about: [edge, target ?? []].flat() }
        }),
      ]),
    ])
}

function sceneLines({ story, horizon }: Asked['reading'], scene: ScriptScene): Line[] {
  const nameOf = sceneNamer(story)
  const staging = joined(
    '\n',
    `${heading(scene, nameOf(scene.id))} in ${link(story, scene.chapter)}`,
    scene.cast?.length ? `cast: ${scene.cast.map((id) => labelOf(story, id)).join(', ')}` : undefined,
    scene.backdrop && `backdrop: ${labelOf(story, scene.backdrop)}`,
    scene.music && `music: ${labelOf(story, scene.music)}`,
  )
  return [
    { text: staging, about: [scene] },
    plain('beats:'),
    ...scene.beats.map((beat) => ({ text: beatLine(story, beat), about: [beat] })),
    plain('edges:'),
    ...scene.edges.map((edge) => ({ text: edgeLine(edge, nameOf), about: [edge] })),
    // What a horizon hides would read as missing.
    ...findingLines(story, (finding) => !horizon && finding.scene === scene.id),
  ]
}

function variables({ story, note }: Asked): Line[] {
  return [...compile(story).variables.values()]
    .filter(({ chapter }) => !note || (chapter ?? note.id) === note.id)
    .map((variable) => {
      const { name, kind, choices, initial, chapter } = variable
      const type = choices ? `one of ${choices.map(literalOf).join(', ')}` : kind
      const scope = chapter && `only in ${link(story, chapter)}`
      return {
        text: joined('; ', `${name}: ${type}`, `starts as ${literalOf(initial)}`, scope),
        about: [variable],
      }
    })
}

const bibleKinds: readonly Note['kind'][] = ['character', 'location', 'faction', 'prop', 'lore']

/** The notes on the story's world. They are ordinary notes, so the ordinary tools read and write them whole. */
function bible({ story }: Asked): Line[] {
  const notes = story.binder
    .map(({ note }) => note)
    .filter((note) => (isBrief(note) || bibleKinds.includes(note.kind)) && !isOutsideStory(note))
  return [
    plain('The bible is these notes. Use read, write_text and create_note on them.'),
    ...notes.map((note) => ({
      text: joined(': ', `${link(story, note.id)} (${note.kind})`, note.synopsis.replace(/\s+/g, ' ')),
      about: [note],
    })),
  ]
}

function compiled({ story, note }: Asked): Line[] {
  const { scenes, chapters } = compile(story)
  const found = findingLines(story, ({ chapter }) => !note || (chapter ?? note.id) === note.id)
  const size = note ? (chapters.get(note.id)?.scenes.length ?? 0) : scenes.size
  return [plain(`Compiled ${counted(size, 'scene')}: ${counted(found.length, 'finding')}.`), ...found]
}

const ofAll =
  (listing: Listing): Listing =>
  (asked) =>
    listing({ ...asked, note: undefined })

const listings = {
  graph,
  chapters,
  cast: ofAll(notesOf('character')),
  variables,
  assets: ofAll(assets),
  bible,
  compile: compiled,
} satisfies Record<string, Listing>

export const readGraph = defineTool({
  name: 'read_graph',
  module: 'branching',
  description:
    'Read the branching story, whose chapters are graphs of scenes. With scene, its beats and edges.',
  input: z.object({
    what: z.enum(Object.keys(listings) as (keyof typeof listings)[]).default('graph'),
    chapter: Words,
    scene: Words,
    page: PageNumber,
  }),
  async read({ what, page = 1, ...names }, { reading, pageTokens }) {
    const { story } = reading
    const note = names.chapter?.trim() ? noteNamed(story, names.chapter) : undefined
    const scene =
      what === 'graph' && names.scene?.trim() ? sceneNamed(story, names.scene, note?.id) : undefined
    const lines = scene ? sceneLines(reading, scene) : await listings[what]({ reading, story, note })
    const subject = scene ? `the scene “${scene.title}”` : `the ${what}${note ? ` of “${note.title}”` : ''}`
    return {
      ...pageOfLines(
        story,
        lines.length > 0 ? lines : [plain(`There is nothing in ${subject} yet.`)],
        page,
        pageTokens,
      ),
      summary: what === 'compile' ? 'Compiled the story' : `Read ${subject}`,
    }
  },
})
