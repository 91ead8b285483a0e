import {
  BeatDraft,
  byOrder,
  EdgeDraft,
  newId,
  ordersBetween,
  recordFields,
  type CommandOf,
  type RecordOf,
  type Story,
  type StoryRecord,
} from '@inkwarden/protocol'
import type { Target } from '@inkwarden/protocol/rules'
import { InkwardenError } from '@inkwarden/protocol/run'
import { counted } from '../story/counted.js'
import { describe, labelOf, showChanges } from '../story/describe.js'
import { withChanges } from '../story/fields.js'
import { partsOf, sceneDiff, type Part } from '../story/graph-diff.js'
import { rewritten } from '../story/graph-rewrite.js'
import { followingScenes } from '../story/graph-variables.js'
import { parse } from '../story/parse.js'
import { claimId, committedValues, executed, put, type Execution, type Handlers } from './handler.js'
import { noteTarget, wholeProject } from './targets.js'

type Scene = RecordOf<'graphScene'>

function storedScene(story: Story, id: string): Scene {
  if (story.find('graphScene', id)) return story.records.get(id) as Scene
  throw new InkwardenError(
    'invalid_change',
    'That scene does not exist, or went to the trash with its chapter.',
  )
}

const scenesIn = (story: Story, chapter: string): Scene[] =>
  story.referringTo(chapter, 'graphScene', 'chapter').sort(byOrder)

function chaptersOf(story: Story, sceneIds: readonly string[]): Target[] {
  const chapters = new Set(sceneIds.map((id) => storedScene(story, id).chapter))
  return [...chapters].map((id) => noteTarget(story.note(id)))
}

const madeBy = ({ stamp, trusted }: Execution): Pick<Scene, 'origin' | 'trusted'> => ({
  origin: stamp.ai ? 'agent' : 'person',
  trusted,
})

/** The scene as the command leaves it, and its stubs. */
function scenesOf(execution: Execution, command: CommandOf<'scene.write'>): [Scene, ...Scene[]] {
  const { draft, trusted } = execution
  const { fields = {}, stubs = [] } = command
  const was = command.chapter === undefined ? storedScene(draft.story, command.scene) : undefined
  const chapter = was?.chapter ?? (command.chapter as string)
  if ('chapter' in fields)
    throw new InkwardenError('bad_request', 'Use scene.move to change a scene’s chapter.')
  const siblings = scenesIn(draft.story, chapter)
  const orders = ordersBetween(siblings.at(-1)?.order, undefined, stubs.length + 1)
  const fresh = (id: string, at: number, own: object): Scene => {
    claimId(draft, id)
    const checked = parse(recordFields.graphScene, withChanges({ chapter, order: orders[at] }, own))
    return { type: 'graphScene', id, ...madeBy(execution), ...checked }
  }
  if (new Set([command.scene, ...stubs.map(({ scene }) => scene)]).size <= stubs.length)
    throw new InkwardenError('conflict', 'That id is taken.')
  const made = stubs.map(({ scene, title }, at) => fresh(scene, at + 1, { title }))
  if (!was) return [fresh(command.scene, 0, withChanges({ entry: siblings.length === 0 }, fields)), ...made]
  const { type, id, origin, trusted: wasTrusted, ...own } = was
  const checked = parse(recordFields.graphScene, withChanges(own, fields))
  return [
    { type, id, origin, trusted: wasTrusted && (trusted || checked.title === was.title), ...checked },
    ...made,
  ]
}

/** Added to a scene, an edge with the target and label of one that it has gives that one its condition. */
function withEdges(stored: readonly EdgeDraft[], added: readonly EdgeDraft[]): EdgeDraft[] {
  const edges = [...stored]
  for (const edge of added) {
    const at = stored.findIndex(
      (each, index) => edges[index] === each && each.to === edge.to && each.label === edge.label,
    )
    edges[at < 0 ? edges.length : at] = edge
  }
  return edges
}

/** The beats or the edges that a command changes, and the ids of those that it removes. */
function partChanges(
  execution: Execution,
  command: CommandOf<'scene.write'>,
  type: Part['type'],
): { records: StoryRecord[]; removed: string[] } {
  const given: object[] | undefined = type === 'beat' ? command.beats : command.edges
  if (!given) return { records: [], removed: [] }
  const stored = partsOf(execution.draft.story, command.scene, type)
  const drafts = command.replace
    ? given
    : type === 'beat'
      ? [...stored, ...given]
      : withEdges(stored as EdgeDraft[], given)
  const names = Object.keys((type === 'beat' ? BeatDraft : EdgeDraft).shape)
  const valuesOf = (each: object): object =>
    withChanges({}, Object.fromEntries(names.map((name) => [name, (each as Record<string, unknown>)[name]])))
  const { slots, removed } = rewritten(stored, drafts, (each) => JSON.stringify(valuesOf(each)))
  const records = slots.map(({ draft, order, was }) => ({
    ...{ type, id: was?.id ?? newId(), ...madeBy(execution) },
    ...(was && { origin: was.origin, trusted: was.trusted && execution.trusted }),
    ...{ [type === 'beat' ? 'scene' : 'from']: command.scene, order, ...valuesOf(draft) },
  }))
  return { records: records as StoryRecord[], removed: removed.map(({ id }) => id) }
}

/** What the `record.*` commands would need many operations for in a branching story. */
export const sceneCommands: Handlers<'scene.write' | 'scene.move' | 'scene.place'> = {
  'scene.write': {
    target: (story, { scene, chapter, beats, replace }) => ({
      ...noteTarget(story.note(chapter ?? storedScene(story, scene).chapter)),
      overwrites: beats && replace ? partsOf(story, scene, 'beat').length > 0 : false,
    }),
    basis: (draft, { scene, fields = {}, beats, edges, replace }) => [
      committedValues(draft, scene, Object.keys(fields)),
      beats && replace ? partsOf(draft.base.story, scene, 'beat') : [],
      edges ? partsOf(draft.base.story, scene, 'edge') : [],
    ],
    execute(execution, command) {
      const { draft } = execution
      const { story } = draft
      const scenes = scenesOf(execution, command)
      const [scene, ...stubs] = scenes
      const parts = (['beat', 'edge'] as const).map((type) => partChanges(execution, command, type))
      const effects = put(
        draft,
        [...scenes, ...parts.flatMap(({ records }) => records)],
        parts.flatMap(({ removed }) => removed),
      )
      const was = story.records.get(scene.id)
      const diff = sceneDiff(story, draft.story, scene.id)
      const empty = stubs.map(({ title }) => `“${title}”`).join(', ')
      return executed(
        {
          summary: `${was ? 'Write' : 'Add'} ${describe(story, was ?? scene)} in “${labelOf(story, scene.chapter)}”${empty && `, and make empty scenes for ${empty}`}`,
          fields: showChanges(draft.story, 'graphScene', was ?? { title: scene.title }, command.fields ?? {}),
          diff: diff.length > 0 ? diff : undefined,
        },
        effects,
      )
    },
  },

  'scene.move': {
    target: (story, { chapter }) => noteTarget(story.note(chapter)),
    others: ({ story }, { scenes }) => chaptersOf(story, scenes),
    basis: (draft, { scenes }) => scenes.map((id) => committedValues(draft, id, ['title'])),
    execute({ draft }, { scenes: ids, chapter }) {
      const { story } = draft
      const siblings = scenesIn(story, chapter)
      const going = [...new Set(ids)]
        .map((id) => storedScene(story, id))
        .filter((scene) => scene.chapter !== chapter)
      const orders = ordersBetween(siblings.at(-1)?.order, undefined, going.length)
      // A place on another chapter's graph would put them on top of this one's scenes.
      const place = siblings.length > 0 ? { x: null, y: null } : {}
      const opens = siblings.some(({ entry }) => entry) ? undefined : going[0]
      const moved = going.map((scene, at) =>
        withChanges(scene, { chapter, order: orders[at], entry: scene.entry || scene === opens, ...place }),
      )
      const variables = followingScenes(story, story.with(moved.map((data) => ({ id: data.id, data }))))
      const [first] = going
      const what = first && going.length === 1 ? describe(story, first) : counted(going.length, 'scene')
      const shared = variables
        .filter((variable) => variable.chapter === undefined)
        .map(({ name }) => `“${name}”`)
      const widened = shared.length > 0 ? `, and make ${shared.join(', ')} project-wide` : ''
      return executed(
        { summary: `Move ${what} to “${labelOf(story, chapter)}”${widened}` },
        put(draft, [...moved, ...variables]),
      )
    },
  },

  'scene.place': {
    target: () => wholeProject,
    others: ({ story }, { places }) => chaptersOf(story, Object.keys(places)),
    execute({ draft }, { places }) {
      const scenes = Object.entries(places).map(([id, place]) =>
        withChanges(storedScene(draft.story, id), place ?? { x: null, y: null }),
      )
      return executed({ summary: `Arrange ${counted(scenes.length, 'scene')}` }, put(draft, scenes))
    },
  },
}
