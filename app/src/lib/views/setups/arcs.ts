import type { RecordOf, Story } from '@inkwarden/protocol'
import { byName } from '../names'

export interface Arc {
  setup: RecordOf<'setup'>
  /** Places among the scenes, from 0. A chapter counts as its first scene. */
  planted?: number
  paid?: number
}

/** Every setup with its places in reading order, the earliest first. */
export function arcsOf(story: Story): Arc[] {
  const places = new Map<string | undefined, number>()
  const last = Math.max(0, story.scenes.length - 1)
  let passed = 0
  for (const { note } of story.binder) {
    places.set(note.id, Math.min(passed, last))
    if (story.isScene(note)) passed++
  }
  const start = ({ planted, paid }: Arc): number => planted ?? paid ?? passed
  return story
    .all('setup')
    .map((setup) => ({ setup, planted: places.get(setup.plantedIn), paid: places.get(setup.paidIn) }))
    .sort((a, b) => start(a) - start(b) || byName(a.setup.name, b.setup.name))
}

export interface Stretch {
  title: string
  scenes: number
}

/** The scenes in runs, by the finest level of the binder that gives no more than `most` of them. */
export function stretchesOf(story: Story, most: number): Stretch[] {
  const paths = story.scenes.map((scene) => [...story.ancestors(scene).reverse(), scene])
  const depth = Math.max(0, ...paths.map((path) => path.length))
  for (let level = depth - 1; level >= 0; level--) {
    const runs: (Stretch & { id?: string })[] = []
    for (const path of paths) {
      const { id, title = '' } = path[level] ?? path.at(-1) ?? {}
      const run = runs.at(-1)
      if (run && run.id === id) run.scenes++
      else runs.push({ id, title, scenes: 1 })
    }
    if (runs.length <= most && (runs.length > 1 || paths.length === 1)) return runs
  }
  const size = Math.ceil(paths.length / most)
  return story.scenes.flatMap(({ title }, index) =>
    index % size === 0 ? { title, scenes: Math.min(size, paths.length - index) } : [],
  )
}
