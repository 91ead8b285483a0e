import {
  limits,
  newId,
  splitChapter,
  type Command,
  type CommandOf,
  type EdgeDraft,
  type Story,
} from '@inkwarden/protocol'
import {
  parseExpression,
  variableKey,
  variableKinds,
  evaluate,
  type Value,
  type VariableKind,
} from '@inkwarden/protocol/rules'
import { InkwardenError } from '@inkwarden/protocol/run'
import { z } from 'zod'
import { withChanges } from '../../story/fields.js'
import { assetNamed, linesIn, readBeat, readEdge } from '../../story/graph-lines.js'
import { noteNamed, notesNamed } from '../../story/naming.js'
import { given, givenNote, Name, Remove, setRecord, Words } from '../record-changes.js'
import { defineTool } from '../tool.js'
import { emptyScene, findScene, findTarget, sameName, sceneNamed } from './scene-names.js'

type SceneWrite = CommandOf<'scene.write'>

const Text = z.string().max(limits.writeCharacters).optional()

const listIn = (words: string): string[] =>
  words
    .split(',')
    .map((each) => each.trim())
    .filter(Boolean)

function chapterNamed(story: Story, name: string): string {
  const chapters = notesNamed(story, name).filter(({ kind }) => kind === 'chapter')
  if (notesNamed(story, name).length === 0) {
    const message = `No chapter is called “${name.slice(0, 80)}”. Use outline to see them, or create_note to make it.`
    throw new InkwardenError('unknown_note', message)
  }
  return chapters.length === 1 && chapters[0] ? chapters[0].id : noteNamed(story, name).id
}

/** A target that does not exist yet becomes an empty scene, so a story can be written from its beginning. */
function edgesOf(
  story: Story,
  text: string,
  own: { scene: string; title: string; chapter: string },
): Pick<SceneWrite, 'edges' | 'stubs'> {
  const stubs: NonNullable<SceneWrite['stubs']> = []
  const targetOf = (title: string): string => {
    const known = sameName(title, own.title)
      ? own.scene
      : (stubs.find((stub) => sameName(stub.title, title))?.scene ??
        findTarget(story, title, own.chapter)?.id)
    if (known) return known
    const chapter = notesNamed(story, title).find(({ id, kind }) => kind === 'chapter' && id !== own.chapter)
    if (chapter)
      throw new InkwardenError(
        'invalid_change',
        `The chapter “${chapter.title}” has no entry scene yet. Write that first.`,
      )
    if (/^(?:END|DONE)$/.test(title))
      throw new InkwardenError(
        'bad_request',
        'To end the story in a scene, give it ending: true and no edges.',
      )
    if (/ if .{0,60}[=<>_]/.test(title))
      throw new InkwardenError(
        'bad_request',
        `Put the condition of “${title.slice(0, 60)}” in brackets: [if condition]`,
      )
    const scene = newId()
    stubs.push({ scene, title })
    return scene
  }
  const edges = linesIn(text)
    .map(readEdge)
    .map(({ target, ...edge }): EdgeDraft => ({ ...edge, to: target && targetOf(target) }))
  return { edges, stubs }
}

export const writeScene = defineTool({
  name: 'write_scene',
  module: 'branching',
  description:
    'Add or change a scene in a chapter’s branching graph. Beats and edges are added to its own, unless replace.',
  destructive: true,
  input: z.object({
    scene: Name.describe('Title'),
    chapter: Words.describe('For a new scene'),
    beats: Text.describe(
      'One a line: narration, or "Character: words", or "~ variable = expression", or "~ sound name"',
    ),
    edges: Text.describe(
      'One a line: "Choice text -> Scene [if trust > 1 and not seen]". Choice and condition are optional. An unknown scene is created',
    ),
    replace: z.boolean().optional(),
    ending: z.boolean().optional(),
    entry: z.boolean().optional(),
    cast: Words.describe('On stage, comma-separated'),
    backdrop: Words,
    music: Words,
    rename: Name.optional(),
    split_chapter: Words.describe('Title of a new chapter. This scene and those after it move there'),
    move_to: Words.describe('Chapter'),
    remove: Remove,
  }),
  write(input, story) {
    const {
      scene: name,
      beats,
      edges,
      replace,
      ending,
      entry,
      rename,
      split_chapter,
      move_to,
      remove,
    } = input
    const named = given(input.chapter, (title) => chapterNamed(story, title)) ?? undefined
    const existing =
      remove || split_chapter?.trim() || move_to?.trim()
        ? sceneNamed(story, name, named)
        : (findScene(story, name, named, named !== undefined) ?? emptyScene(story, name))
    if (remove) return [setRecord('graphScene', existing, {}, true)]
    const adopted = existing && named && existing.chapter !== named && emptyScene(story, name) === existing
    const chapter = adopted ? named : (existing?.chapter ?? named)
    if (chapter === undefined)
      throw new InkwardenError(
        'unknown_note',
        `No scene is called “${name.slice(0, 80)}”. To add it, give its chapter.`,
      )

    const scene = existing?.id ?? newId()
    const changes = {
      title: rename ?? (existing ? undefined : name),
      ending,
      entry,
      cast: given(input.cast, (names) => [
        ...new Set(listIn(names).map((each) => noteNamed(story, each).id)),
      ]),
      backdrop: given(input.backdrop, (asset) => assetNamed(story, 'image', asset)),
      music: given(input.music, (asset) => assetNamed(story, 'sound', asset)),
    }
    const fields = Object.fromEntries(Object.entries(changes).filter(([, value]) => value !== undefined))
    const write: SceneWrite = withChanges(
      { type: 'scene.write', scene, fields },
      {
        chapter: existing ? undefined : chapter,
        replace,
        beats: beats === undefined ? undefined : linesIn(beats).map((line) => readBeat(story, line)),
        ...(edges !== undefined && edgesOf(story, edges, { scene, title: existing?.title ?? name, chapter })),
      },
    )
    const destination = given(move_to, (title) => chapterNamed(story, title)) ?? (adopted && named)
    const moves: Command[] = destination
      ? [{ type: 'scene.move', scenes: [scene], chapter: destination }]
      : []
    if (split_chapter?.trim()) moves.push(...splitChapter(story, scene, split_chapter))
    const writes = Object.keys(fields).length > 0 || Boolean(beats) || Boolean(edges) || replace
    // The move comes first, so that new scenes for the edges land in the chapter that the scene ends up in.
    return [...moves, ...(writes || moves.length === 0 ? [write] : [])]
  },
})

/** Models quote text or not, as it comes, and write booleans in any case. */
function valueOf(words: string, kind: VariableKind | undefined): Value {
  const parsed = parseExpression(words)
  const literal =
    'is' in parsed && (parsed.is === 'value' || (parsed.is === 'negative' && parsed.operand.is === 'value'))
  const value = literal ? evaluate(parsed, () => false) : words
  return (kind === 'text' || kind === 'choice') && typeof value !== 'string' ? words : value
}

export const setVariable = defineTool({
  name: 'set_variable',
  module: 'branching',
  description: 'Add or change a variable of the branching story. Renaming updates its uses.',
  destructive: true,
  input: z.object({
    name: Name,
    kind: z.enum(variableKinds).optional(),
    initial: z.union([z.string().max(2_000), z.number(), z.boolean()]).optional(),
    choices: Words.describe('Comma-separated'),
    chapter: Words.describe('If only for one chapter'),
    rename: Name.optional(),
    remove: Remove,
  }),
  write({ name, rename, remove, ...input }, story) {
    const existing = story.all('variable').find((each) => variableKey(each.name) === variableKey(name))
    const choices = given(input.choices, (words) =>
      listIn(words).map((each) => valueOf(each, 'text') as string),
    )
    const stated = input.kind ?? (choices ? 'choice' : existing?.kind)
    const initial = given(input.initial?.toString(), (words) => valueOf(words.trim(), stated))
    const kind =
      stated ?? (typeof initial === 'number' ? 'number' : typeof initial === 'string' ? 'text' : 'boolean')
    const retyped = existing !== undefined && kind !== existing.kind
    const changes = {
      name: rename ?? (existing ? undefined : name),
      kind,
      choices: retyped ? (choices ?? null) : choices,
      initial: retyped ? (initial ?? null) : initial,
      chapter: givenNote(story, input.chapter),
    }
    return [setRecord('variable', existing, changes, remove)]
  },
})
