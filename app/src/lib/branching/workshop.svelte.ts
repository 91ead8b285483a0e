import { compile } from '@inkwarden/protocol'
import type { Project } from '../project/project.svelte'
import { Reading } from './play/reading.svelte'
import { Drafts } from './scene/drafts.svelte'

/** A scene to open, and the beat or edge in it that takes the keyboard. */
export interface Sought {
  scene: string
  record?: string
}

const workshops = new WeakMap<Project, Workshop>()

/** What the pages of a branching story share: unsaved beats, the reading in the player, and the ways between them. */
export class Workshop {
  readonly drafts: Drafts
  readonly reading: Reading
  /** The page of its chapter shows it and clears this. */
  sought: Sought | undefined = $state.raw()

  readonly #project: Project

  static of(project: Project): Workshop {
    // It outlives the page that first asks for it, so what it derives must not belong to that page.
    if (!workshops.has(project)) $effect.root(() => void workshops.set(project, new Workshop(project)))
    return workshops.get(project) as Workshop
  }

  private constructor(project: Project) {
    this.#project = project
    this.drafts = new Drafts(project)
    this.reading = new Reading(project)
  }

  /** Opens a scene in the editor of its chapter. */
  async show(sought: Sought): Promise<void> {
    const chapter = compile(this.#project.story).scenes.get(sought.scene)?.chapter
    if (!chapter) return
    if (this.#project.tabs.active !== `note:${chapter}`) await this.#project.open(chapter, { where: 'tab' })
    this.sought = sought
  }

  /** Opens the player at a scene, once what was typed is in the story. */
  async play(scene: string | undefined): Promise<void> {
    await this.drafts.save()
    this.reading.start(scene)
    await this.#project.openView('play', { where: 'tab' })
  }
}
