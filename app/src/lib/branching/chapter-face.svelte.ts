import { compile } from '@inkwarden/protocol'
import { plain } from '../plain-text'
import type { Project } from '../project/project.svelte'
import { Workshop } from './workshop.svelte'

/** Which side of a chapter its page shows: its text, or with branching stories on, its graph. Make it in a component. */
export class ChapterFace {
  readonly #project: Project
  readonly #noteId: string
  #graph = $state(false)

  /** It opens on the graph, unless the chapter has prose and no graph. */
  constructor(project: Project, noteId: string) {
    this.#project = project
    this.#noteId = noteId
    const { story } = project
    const bare = project.totalWords(noteId) === 0 && story.children(noteId).length === 0
    this.#graph = this.offered && (bare || compile(story).chapters.has(noteId))
    $effect.pre(() => {
      if (this.offered) this.#follow()
    })
  }

  get offered(): boolean {
    const project = this.#project
    return project.access.switches.branching && project.story.findNote(this.#noteId)?.kind === 'chapter'
  }

  get graph(): boolean {
    return this.offered && this.#graph
  }

  set graph(shown: boolean) {
    this.#graph = shown
  }

  /** Turns to the side that holds what is sought. A search names only the chapter, so its words are looked for. */
  #follow(): void {
    const project = this.#project
    const workshop = Workshop.of(project)
    const scenes = compile(project.story).chapters.get(this.#noteId)?.scenes ?? []
    if (scenes.some(({ id }) => id === workshop.sought?.scene)) this.#graph = true
    if (project.sought?.noteId !== this.#noteId) return
    const { block, text, around } = project.sought
    if (!block && !text) return
    const parts = scenes.flatMap(({ id: scene, beats, edges }) => [
      ...beats.map(({ id, text = '' }) => ({ scene, record: id, words: plain(text) })),
      ...edges.map(({ id, label = '' }) => ({ scene, record: id, words: plain(label) })),
    ])
    const hits = text && !block ? parts.filter(({ words }) => words.includes(plain(text))) : []
    const passage = plain(`${around?.before}${text}${around?.after}`)
    const hit = hits.find(({ words }) => passage.includes(words)) ?? hits[0]
    this.#graph = hit !== undefined
    if (hit) [workshop.sought, project.sought] = [hit, undefined]
  }
}
