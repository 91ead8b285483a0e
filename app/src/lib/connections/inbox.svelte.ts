import type { Card, Inbox, Run, UndoReport } from '@inkwarden/protocol'
import type { ErrorBody } from '@inkwarden/protocol/run'
import { api, errorBody } from '../api'
import type { Project } from '../project/project.svelte'

const runsAtOnce = 20
const mostRuns = 1_000

/** What this person's outside clients are doing in the open project. While it is closed, only the count is fetched. */
export class InboxState {
  open = $state(false)
  waiting = $state(0)
  /** A client is connected to the project, or once worked in it. */
  used = $state(false)
  contents: Inbox | undefined = $state.raw()
  error: ErrorBody | undefined = $state.raw()

  /** Oldest first, which is the order that they build on each other in. */
  readonly cards: { card: Card; run: Run }[] = $derived(
    (this.contents?.runs ?? [])
      .flatMap((run) => run.cards.filter(({ state }) => state === 'waiting').map((card) => ({ card, run })))
      .sort((a, b) => a.card.createdAt.localeCompare(b.card.createdAt)),
  )

  readonly #project: Project
  #chatIds: string[] = []
  #runs = runsAtOnce
  #fetching: Promise<void> = Promise.resolve()
  #nextFetch: Promise<void> | undefined

  constructor(project: Project) {
    this.#project = project
  }

  /** Keeps it current until the returned function is called. */
  follow(): () => void {
    void this.refresh()
    return this.#project.onSignal((signal) => {
      const theirs = signal.type === 'run' && this.#chatIds.includes(signal.chatId)
      // While it is open any signal may matter: a revision can be the vouching that lifts a restriction.
      if (theirs || signal.type === 'access' || this.open) void this.refresh()
    })
  }

  /** Never rejects. Fetches run one at a time, and callers that come while one waits share it. */
  refresh(): Promise<void> {
    return (this.#nextFetch ??= this.#fetching =
      this.#fetching.then(() => {
        this.#nextFetch = undefined
        return this.#fetch()
      }))
  }

  show(): void {
    this.open = true
    void this.refresh()
  }

  close(): void {
    this.open = false
    this.contents = undefined
    this.#runs = runsAtOnce
  }

  showEarlier(): Promise<void> {
    this.#runs = Math.min(mostRuns, this.#runs * 2)
    return this.refresh()
  }

  /** Answers the cards in turn, and gives those that could not be applied after all. */
  answer(answers: { card: Card; allow: boolean[] }[]): Promise<Card[]> {
    return this.#changing(async () => {
      const answered: Card[] = []
      for (const { card, allow } of answers) {
        try {
          answered.push(
            await api('POST /api/cards/:card/answer', { params: { card: card.id }, body: { allow } }),
          )
        } catch (error) {
          // Another tab was first, which is no reason to leave the rest.
          if (errorBody(error).code !== 'already_answered') throw error
        }
      }
      return answered.filter(({ state }) => state === 'stale' || state === 'expired')
    })
  }

  /** Without a card, the whole run. */
  reverse(run: string, direction: 'undo' | 'redo', card?: string): Promise<UndoReport> {
    return this.#changing(() =>
      card
        ? api(`POST /api/cards/:card/${direction}`, { params: { card } })
        : api(`POST /api/runs/:run/${direction}`, { params: { run } }),
    )
  }

  async reset(connection: string): Promise<void> {
    const params = { project: this.#project.id, connection }
    await this.#changing(() => api('POST /api/projects/:project/connections/:connection/reset', { params }))
  }

  #changing<Result>(work: () => Promise<Result>): Promise<Result> {
    return work().finally(() => this.refresh())
  }

  async #fetch(): Promise<void> {
    const params = { project: this.#project.id }
    try {
      const [{ waiting, used, chatIds }, contents] = await Promise.all([
        api('GET /api/projects/:project/inbox/count', { params }),
        this.open
          ? api('GET /api/projects/:project/inbox', { params, query: { runs: this.#runs } })
          : undefined,
      ])
      this.waiting = waiting
      this.used = used
      this.#chatIds = chatIds
      this.contents = this.open ? contents : undefined
      this.error = undefined
    } catch (error) {
      this.error = errorBody(error)
    }
  }
}
