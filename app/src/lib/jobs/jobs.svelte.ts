import type { JobSummary } from '@inkwarden/protocol'
import type { ErrorBody } from '@inkwarden/protocol/run'
import { api, errorBody } from '../api'
import { whenSaved } from '../editor/saving'
import type { Project } from '../project/project.svelte'
import { isActive } from './standing'
import { TabRunner } from './tab-runner.svelte'

/** A lease that lapses sends no signal to a tab that could take the step over. */
const offerMilliseconds = 15_000

/** By person and project. They outlive the room, so a step goes on while its person moves between branches. */
const everyones: Record<string, Jobs> = {}

/** A project's sessions on branches, and one person's long jobs there. */
export class Jobs {
  /** Newest first. Undefined until loaded, and a new array after each load. */
  list = $state.raw<JobSummary[]>()
  /** Why the last load failed. */
  problem = $state.raw<ErrorBody>()
  /** The session whose review is open. */
  reviewing: string | undefined = $state()
  /** The branch that this tab is merging or discarding, so that its closing is no news. */
  closing: string | undefined
  readonly runner: TabRunner

  #project: Project
  #loading: Promise<void> = Promise.resolve()
  #nextLoad: Promise<void> | undefined

  static of(project: Project): Jobs {
    const jobs = (everyones[`${project.person.id}/${project.id}`] ??= new Jobs(project))
    jobs.#project = project
    return jobs
  }

  private constructor(project: Project) {
    this.#project = project
    this.runner = new TabRunner(project.id)
  }

  get long(): JobSummary[] {
    return this.list?.filter(({ kind }) => kind === 'job') ?? []
  }

  get sessions(): JobSummary[] {
    return this.list?.filter(({ kind }) => kind !== 'job') ?? []
  }

  /** The sessions whose branch is open. */
  get unmerged(): JobSummary[] {
    return this.sessions.filter(({ branch }) => branch?.state === 'open')
  }

  isOwn({ person }: JobSummary): boolean {
    return person.id === this.#project.person.id
  }

  sessionOn(branchId: string): JobSummary | undefined {
    return this.sessions.find(({ branch }) => branch?.id === branchId)
  }

  /** Opens a session's thread. */
  async show({ id }: Pick<JobSummary, 'id'>): Promise<void> {
    await this.load()
    await this.#project.openSession(id)
    this.#project.showSidebar('chat')
  }

  async direct({ id }: JobSummary, order: 'start' | 'pause' | 'stop'): Promise<void> {
    if (order === 'start') await whenSaved()
    await api(`POST /api/jobs/:job/${order}`, { params: { job: id } })
    await this.load()
  }

  /** Does what merges or discards a branch. When it resolves, the list and the story show the result. */
  async close<Reply>(branchId: string, work: () => Promise<Reply>): Promise<Reply> {
    this.closing = branchId
    try {
      return await work()
    } finally {
      await Promise.all([this.load(), this.#project.refresh()])
      if (this.sessionOn(branchId)?.branch?.state === 'open') this.closing = undefined
    }
  }

  async remove({ id }: JobSummary): Promise<void> {
    await api('DELETE /api/jobs/:job', { params: { job: id } })
    if (this.#project.sessionId === id) await this.#project.openSession(undefined)
    await this.load()
  }

  /** Resolves after a load that began after this call. Callers that come while one waits share it. Never rejects. */
  load(): Promise<void> {
    this.#nextLoad ??= this.#loading = this.#loading.then(async () => {
      this.#nextLoad = undefined
      try {
        this.list = await api('GET /api/projects/:project/jobs', { params: { project: this.#project.id } })
        this.problem = undefined
        this.offerSteps()
      } catch (cause) {
        this.problem = errorBody(cause)
      }
    })
    return this.#nextLoad
  }

  /** Offers this tab for the next step of each of the person's jobs that is going. */
  offerSteps(): void {
    if (!this.#project.canUseAi) return
    for (const job of this.list ?? []) if (this.isOwn(job) && isActive(job)) this.runner.offer(job.id)
  }

  /** Keeps the list current, and takes up steps, until the returned function is called. For editors. */
  follow(): () => void {
    const stop = this.#project.onSignal((signal) => {
      if (signal.type !== 'job' && signal.type !== 'access') return
      void this.load()
      this.runner.checkLeases()
    })
    const poll = setInterval(() => (this.problem ? void this.load() : this.offerSteps()), offerMilliseconds)
    this.runner.inRoom = true
    void this.load()
    return () => {
      this.runner.inRoom = false
      stop()
      clearInterval(poll)
    }
  }
}
