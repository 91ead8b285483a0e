import { advance, compile, type Play } from '@inkwarden/protocol'
import type { Value } from '@inkwarden/protocol/rules'
import type { Project } from '../../project/project.svelte'
import { revealedStory } from '../../views/lens.svelte'
import { momentOf, replay, type Stop } from './replay'

/** One person's way through the story. It keeps only what they did, and so follows the story as that changes. */
export class Reading {
  /** The scene that it began at. Undefined: the story's start. */
  from: string | undefined = $state()
  /** How many times it has been started. */
  starts = $state(0)

  readonly #project: Project
  #trail: readonly Stop[] = $state.raw([])
  readonly #replayed = $derived.by(() =>
    replay(compile(revealedStory(this.#project)), this.from, this.#trail),
  )

  readonly moments = $derived(this.#replayed.moments)
  /** Whether a change to the story has taken away a choice that was made. */
  readonly cut = $derived(this.#replayed.cut)
  readonly play = $derived(this.moments.at(-1)?.play)

  constructor(project: Project) {
    this.#project = project
  }

  start(scene: string | undefined): void {
    this.from = scene
    this.starts++
    this.#trail = []
  }

  /** Goes past a line, or takes a choice. */
  advance(edge?: string): Play | undefined {
    const next = this.play && advance(compile(revealedStory(this.#project)), this.play, edge)
    if (!next || next === this.play) return undefined
    this.#trail = [...this.moments, momentOf(next)]
    return next
  }

  back(): void {
    if (this.moments.length > 1) this.#trail = this.moments.slice(0, -1)
  }

  set(name: string, value: Value): void {
    const last = this.moments.at(-1)
    if (last) this.#trail = this.moments.with(-1, { ...last, values: [...last.values, [name, value]] })
  }
}
