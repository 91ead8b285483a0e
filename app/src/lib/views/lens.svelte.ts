import { storyAsOf, type Story } from '@inkwarden/protocol'
import { getContext, setContext } from 'svelte'
import { getProject, type Project } from '../project/project.svelte'

/** The story that a view shows. Reading it is reactive. */
export interface Lens {
  readonly story: Story
  /** Whether a horizon hides part of it. */
  readonly partial: boolean
}

const key = Symbol('lens')

/** Has this component, and all inside it, show only what is revealed by the project's horizon. */
export function followHorizon(project: Project, applies: () => boolean = () => true): Lens {
  const release = $derived(applies() ? project.story.find('release', project.horizon)?.id : undefined)
  const story = $derived(release ? storyAsOf(project.story, release) : project.story)
  return setContext(key, {
    get story() {
      return story
    },
    get partial() {
      return release !== undefined
    },
  })
}

/** Outside a view, it is the whole story. */
export function getLens(): Lens {
  const project = getProject()
  return (
    getContext<Lens | undefined>(key) ?? {
      get story() {
        return project.story
      },
      partial: false,
    }
  )
}
