import { readFileSync } from 'node:fs'
import { newId, ordersBetween, StoryRecord, type NoteKind, type Story } from '@inkwarden/protocol'
import { parse } from 'yaml'
import { grow, storyOf } from '../authority/seeding.js'
import { withChanges } from '../story/fields.js'
import { linesIn, readBeat, readEdge } from '../story/graph-lines.js'
import { noteNamed } from '../story/naming.js'
import type { NoteSeed, ProjectSeed } from '../story/seed.js'
import { fromMarkdown } from '../text/markdown.js'

interface WrittenNote {
  title: string
  kind: NoteKind
  synopsis?: string
  text?: string
  notes?: WrittenNote[]
}

/** sample/branching.yaml. Beats and edges are written as `write_scene` takes them. */
interface Written {
  title: string
  notes: WrittenNote[]
  variables: { chapter?: string }[]
  /** By chapter, then by title. */
  scenes: Record<string, Record<string, { cast?: string[]; beats: string; edges?: string }>>
}

function seedOf({ text = '', notes = [], ...fields }: WrittenNote): NoteSeed {
  return { id: newId(), fields, blocks: fromMarkdown(text), children: notes.map(seedOf) }
}

function recordsOf(story: Story, { variables, scenes }: Written): object[] {
  const idOf = (title: string): string => noteNamed(story, title).id
  const ids = new Map(
    Object.values(scenes).flatMap((all) => Object.keys(all).map((title) => [title, newId()])),
  )
  const ordered = (all: object[]): object[] => {
    const orders = ordersBetween(undefined, undefined, all.length)
    return all.map((each, at) => ({ ...each, order: orders[at] }))
  }
  const graphs = Object.entries(scenes).flatMap(([chapter, all]) => {
    const made = Object.entries(all).map(([title, { cast, beats, edges = '' }], at) => {
      const id = ids.get(title)
      const marks = { entry: at === 0, ending: edges === '' }
      const exits = linesIn(edges).map(readEdge)
      return {
        scene: { type: 'graphScene', id, chapter: idOf(chapter), title, cast: cast?.map(idOf), ...marks },
        parts: [
          ...ordered(linesIn(beats).map((line) => ({ type: 'beat', scene: id, ...readBeat(story, line) }))),
          ...ordered(
            exits.map(({ target = '', ...edge }) => ({
              type: 'edge',
              from: id,
              to: ids.get(target),
              ...edge,
            })),
          ),
        ],
      }
    })
    return [...ordered(made.map(({ scene }) => scene)), ...made.flatMap(({ parts }) => parts)]
  })
  return [
    ...variables.map((each) => ({ ...each, type: 'variable', chapter: each.chapter && idOf(each.chapter) })),
    ...graphs,
  ]
}

/** A short branching story, to play and to take apart. Each call gives fresh ids. */
export function branchingSample(): ProjectSeed {
  const written = parse(
    readFileSync(new URL('../../sample/branching.yaml', import.meta.url), 'utf8'),
  ) as Written
  const seed = { title: written.title, notes: written.notes.map(seedOf) }
  const records = recordsOf(storyOf(grow(seed, 'person').records), written).map((record) =>
    StoryRecord.parse(withChanges({ id: newId(), origin: 'person', trusted: true }, record)),
  )
  return { ...seed, records }
}
