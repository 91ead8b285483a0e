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

/** The story as of the project's horizon: the whole story itself, if none is set. */
export function revealedStory({ story, horizon }: Project): Story {
  return horizon && story.find('release', horizon) ? storyAsOf(story, horizon) : story
}

/** Has this component, and all inside it, show only what is revealed by the project's horizon. */
export function followHorizon(project: Project, applies: () => boolean = () => true): Lens {
  const story = $derived(applies() ? revealedStory(project) : project.story)
  const partial = $derived(story !== project.story)
  return setContext(key, {
    get story() {
      return story
    },
    get partial() {
      return partial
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
