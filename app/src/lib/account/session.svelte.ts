import { goto } from '$app/navigation'
import { resolve } from '$app/paths'
import type { Session } from '@inkwarden/protocol'
import { tick } from 'svelte'
import { api } from '../api'
import { forgetBrowserKey } from '../models/browser-key'
import { toast } from '../ui/toasts.svelte'

export type SignedIn = Extract<Session, { state: 'signed-in' }>

/** A browser that allows no storage has nothing to forget. */
const forget = (erase: (cache: typeof import('../editor/sync/cache')) => Promise<void>): Promise<void> =>
  import('../editor/sync/cache').then(erase).catch(() => undefined)

class SessionState {
  /** Undefined until it is first loaded. */
  current: Session | undefined = $state.raw()

  get signedIn(): SignedIn | undefined {
    return this.current?.state === 'signed-in' ? this.current : undefined
  }

  async load(): Promise<void> {
    this.current = await api('GET /api/session')
    if (!this.signedIn) return
    // The text of a project that someone has deleted, or closed to this person.
    const { person, projects } = this.signedIn
    const kept = projects.map(({ id }) => id)
    void forget((cache) => cache.forgetSavedNotes(person.id, kept))
  }

  /** Goes to the list of projects, and leaves none of this one's text in the browser. */
  async deleteProject(projectId: string): Promise<void> {
    const person = this.signedIn?.person
    await api('DELETE /api/projects/:project', { params: { project: projectId } })
    await this.load()
    await goto(resolve('/'), { replaceState: true })
    if (person) await forget((cache) => cache.forgetProject(person.id, projectId))
  }

  /** Goes to a project that has just been made or joined. The page being left never shows the new session. */
  async enter(projectId: string): Promise<void> {
    const current = await api('GET /api/session')
    await goto(resolve('/p/[project]', { project: projectId }))
    this.current = current
  }

  async signIn(email: string, password: string): Promise<void> {
    this.current = await api('POST /api/session', { body: { email, password } })
  }

  /** Draws the page again for a session that has replaced the old one, whose sockets the server has closed. */
  async restart(message: string): Promise<void> {
    const current = await api('GET /api/session')
    this.current = { state: 'signed-out' }
    await tick()
    this.current = current
    toast(message)
  }

  /** Loads the page afresh, so that nothing of this person stays in memory, or in storage, for the next. */
  async signOut(destination: string): Promise<void> {
    const person = this.signedIn?.person
    await api('DELETE /api/session')
    if (person) {
      forgetBrowserKey(person.id)
      forgetBrowserKey(person.id, 'image')
      await forget((cache) => cache.forgetSavedNotes(person.id))
    }
    location.assign(destination)
  }
}

export const session = new SessionState()
