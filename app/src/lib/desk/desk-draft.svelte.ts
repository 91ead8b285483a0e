import type { DeskMessage } from '@inkwarden/protocol'
import type { ErrorBody } from '@inkwarden/protocol/run'
import { api, errorBody } from '../api'
import type { Addressee } from '../chat/addressee'
import { whenSaved } from '../editor/saving'
import { Jobs } from '../jobs/jobs.svelte'
import type { Project } from '../project/project.svelte'

/** By person, project and session. They outlive the panel, so what is typed survives a move to the branch. */
const drafts: Record<string, DeskDraft> = {}

/** What a person has typed for a desk session, or for a new one, and not yet sent. It can be sent while the desk works. */
export class DeskDraft implements Addressee {
  draft = $state('')
  picked: string[] = []
  error = $state.raw<ErrorBody>()
  /** False while a message is on its way. */
  loaded = $state(true)
  readonly draftRefused = true

  #project: Project
  readonly #sessionId: string | undefined

  static of(project: Project, sessionId: string | undefined): DeskDraft {
    const key = `${project.person.id}/${project.id}/${sessionId}`
    const draft = (drafts[key] ??= new DeskDraft(project, sessionId))
    draft.#project = project
    return draft
  }

  private constructor(project: Project, sessionId: string | undefined) {
    this.#project = project
    this.#sessionId = sessionId
  }

  /** If it is refused, it goes back in the box, ahead of anything typed since. */
  async sendDraft({ mentions, openNote }: Pick<DeskMessage, 'mentions' | 'openNote'>): Promise<void> {
    const { draft } = this
    this.draft = ''
    if (await this.send({ message: draft, mentions, openNote })) return
    this.draft = this.draft ? `${draft}\n${this.draft}` : draft
  }

  /** Resolves to whether the desk took it. */
  async send(body: DeskMessage): Promise<boolean> {
    const [project, job] = [this.#project, this.#sessionId]
    this.loaded = false
    this.error = undefined
    try {
      await whenSaved()
      const session = await (job === undefined
        ? api('POST /api/projects/:project/desks', { params: { project: project.id }, body })
        : api('POST /api/jobs/:job/messages', { params: { job }, body }))
      await Jobs.of(this.#project).load()
      if (job === undefined) await project.openSession(session.id)
      return true
    } catch (cause) {
      this.error = errorBody(cause)
      return false
    } finally {
      this.loaded = true
    }
  }
}
