import { followSignals, type Api } from '@inkwarden/agent-client/api'
import { page } from '$app/state'
import {
  mainBranch,
  newId,
  Story,
  type Card,
  type Command,
  type Person,
  type ProjectSignal,
  type ProjectState,
  type StoryChanges,
} from '@inkwarden/protocol'
import { canUseAi, gate, type Access, type Action } from '@inkwarden/protocol/rules'
import type { ErrorBody } from '@inkwarden/protocol/run'
import { createContext } from 'svelte'
import { SvelteMap } from 'svelte/reactivity'
import { apiThrough, errorBody, setOpenBranch } from '../api'
import type { Holding } from '../editor/sync/cache'
import { graphWords } from '../branching/words'
import { chatTab, subjectOf, type Where } from './layout'
import { Panes, type SidebarTab } from './panes.svelte'
import { Tabs } from './tabs.svelte'

export type SettingsSection = 'project' | 'ai' | 'people' | 'workspace' | 'account'

export type RoomDialog =
  | { name: 'palette' | 'search' | 'shortcuts' | 'trash' | 'export' | 'bible' }
  /** Chooses a note or a view to open. */
  | { name: 'go'; where?: Where }
  | { name: 'replace'; find?: string; replace?: string }

/** A place in a note: a block by its id, some words, or those words in that block. */
export interface Passage {
  block?: string
  text?: string
  /** What stands on either side of `text`, with a space for each paragraph break. */
  around?: { before: string; after: string }
  /** Puts the cursor at its start, in place of selecting it. */
  caret?: boolean
}

const retryMilliseconds = 2_000

/** One branch of the open project as the server last told it, and what this tab is looking at. */
export class Project {
  readonly id: string
  readonly workspaceId: string
  readonly person: Person
  readonly branchId: string
  /** It is not main. */
  readonly onBranch: boolean
  title = $state('')
  access: Access
  readonly canUseAi: boolean
  epoch = $state('')
  revision = $state(0)
  /** Every record. It is replaced whenever one changes. */
  story = $state.raw(new Story())
  /** Word counts by note id. */
  readonly words = new SvelteMap<string, number>()
  /** False from when the connection drops until it is back. */
  online = $state(true)
  /** Set once this person can no longer see the project, or this branch of it. */
  lost: ErrorBody | undefined = $state.raw()

  /** The text selected in the editor. */
  selection = $state('')
  /** The section that the settings dialog shows, if it is open. */
  settings: SettingsSection | undefined = $state()
  dialog: RoomDialog | undefined = $state.raw()
  /** A passage to go to. The editor of its note selects it, or failing that takes the focus, and clears this. */
  sought: (Passage & { noteId: string }) | undefined = $state.raw()
  /** A message to put in the chat's box, with the ids of the notes it mentions. The chat takes it and clears this. */
  chatDraft: { text: string; mentions?: string[] } | undefined = $state.raw()
  /** The release as of which the story views are drawn. */
  horizon: string | undefined = $state()

  readonly tabs: Tabs
  readonly panes = new Panes()

  /** The note on the focused side of the page, or else on the other. Never one that is in the trash. */
  readonly openNote = $derived.by(() => {
    const shown = [this.tabs.active, ...this.tabs.layout.groups.map(({ active }) => active)]
    return shown.map((tab) => this.story.findNote(subjectOf(tab, 'note'))).find(Boolean)
  })
  readonly openNoteId = $derived(this.openNote?.id)
  readonly chatId = $derived(page.url.searchParams.get('chat') ?? undefined)
  /** The desk session whose thread the chat panel shows. */
  readonly sessionId = $derived(page.url.searchParams.get('desk') ?? undefined)

  /** A save that lands after its writer has moved to another branch still belongs to this one. */
  readonly #api: Api
  readonly #totals = $derived.by(() => {
    // eslint-disable-next-line svelte/prefer-svelte-reactivity -- rebuilt whole, and never changed after
    const totals = new Map<string | null, number>(this.words)
    for (const [chapter, words] of this.access.switches.branching ? graphWords(this.story) : [])
      totals.set(chapter, (totals.get(chapter) ?? 0) + words)
    for (const { note } of this.story.binder.toReversed()) {
      totals.set(note.parent, (totals.get(note.parent) ?? 0) + (totals.get(note.id) ?? 0))
    }
    return totals
  })
  #listeners: ((signal: ProjectSignal) => void)[] = []
  #following = false
  #accessStale = false
  /** Fetches run one at a time, so an older answer never lands on a newer one. */
  #fetching: Promise<void> = Promise.resolve()
  #nextFetch: Promise<void> | undefined
  #retry: ReturnType<typeof setTimeout> | undefined

  constructor(state: ProjectState, person: Person) {
    this.id = state.id
    this.workspaceId = state.workspaceId
    this.person = person
    this.branchId = state.branchId
    this.onBranch = state.branchId !== mainBranch
    this.#api = apiThrough(fetch, state.branchId)
    setOpenBranch(state.branchId)
    this.tabs = new Tabs(state.id, state.branchId, person.id)
    this.access = $state.raw(state.access)
    this.canUseAi = $derived(canUseAi(this.access))
    this.#applyState(state)
  }

  /** Whether two tabs show side by side. */
  get split(): boolean {
    return this.tabs.layout.groups.length > 1 && !this.panes.narrow && !this.panes.focused
  }

  /** The words in a note and all that it holds; for `null`, in the whole binder. */
  totalWords(noteId: string | null): number {
    return this.#totals.get(noteId) ?? 0
  }

  /** Whether the gate would let this person do that. With no note: at the top of the binder. */
  may(action: Action, noteId?: string | null): boolean {
    const note = this.story.storedNote(noteId)
    if (noteId && !note) return false
    const inside = note && action === 'note.trash' ? this.story.below(note.id) : []
    const target = {
      ...(note ?? { id: '', title: '', locked: false }),
      lockedInside: inside.find((row) => row.note.locked)?.note.title,
    }
    return gate(this.access, action, target).verdict !== 'refuse'
  }

  /** What names this life of a note's text, for its socket and its cache. */
  holding(noteId: string): Holding {
    const { id: projectId, branchId, epoch } = this
    return { personId: this.person.id, projectId, branchId, epoch, noteId }
  }

  /** Commits commands as one card. When it resolves, `story` shows the result. */
  async send(commands: Command[]): Promise<Card> {
    const card = await this.#api('POST /api/projects/:project/commands', {
      params: { project: this.id },
      body: { commands, key: newId(20) },
    })
    await this.#catchUp()
    return card
  }

  open(noteId: string, { where, show }: { where?: Where; show?: Passage } = {}): Promise<void> {
    this.sought = show && { noteId, ...show }
    this.panes.closeDrawer()
    return this.tabs.show(`note:${noteId}`, where)
  }

  /** Moves the room to a branch or to main, at a note if that is there. By default, at what is in front now. */
  goTo(branchId: string, { noteId, sessionId }: { noteId?: string; sessionId?: string } = {}): Promise<void> {
    if (branchId === this.branchId) return noteId ? this.open(noteId) : Promise.resolve()
    const query = {
      branch: branchId === mainBranch ? undefined : branchId,
      note: undefined,
      view: noteId ? undefined : subjectOf(this.tabs.active, 'view'),
      ...(sessionId && { desk: sessionId, chat: undefined }),
    }
    return this.tabs.navigate(query, this.lost !== undefined, { noteId: noteId ?? this.openNoteId })
  }

  /** Opens a story view, or `chat`. */
  openView(id: string, { where }: { where?: Where } = {}): Promise<void> {
    this.panes.closeDrawer()
    return this.tabs.show(`view:${id}`, where)
  }

  /** While the chat has a tab on the page, it is shown there instead. */
  showSidebar(tab: SidebarTab): void {
    if (tab === 'chat' && this.tabs.all.includes(chatTab)) return void this.openView('chat')
    this.panes.sidebarTab = tab
    if (!this.panes.shows('sidebar')) this.panes.toggle('sidebar')
  }

  offerReplace(find?: string, replace?: string): void {
    this.dialog = { name: 'replace', find, replace }
  }

  /** `undefined` is a new chat. */
  openChat(chatId: string | undefined): Promise<void> {
    return this.tabs.navigate({ chat: chatId, desk: undefined }, true)
  }

  openSession(sessionId: string | undefined): Promise<void> {
    return this.tabs.navigate({ chat: undefined, desk: sessionId }, true)
  }

  showSettings(section: SettingsSection = 'project'): void {
    this.settings = section
  }

  /** An `access` signal also comes after each reconnection, when any others may have been missed. */
  onSignal(listener: (signal: ProjectSignal) => void): () => void {
    this.#listeners = [...this.#listeners, listener]
    return () => (this.#listeners = this.#listeners.filter((other) => other !== listener))
  }

  /** Fetches the role, the switches and all else again. Never rejects. */
  refresh(): Promise<void> {
    this.#accessStale = true
    return this.#catchUp()
  }

  /** Keeps the project current until the returned function is called. */
  follow(): () => void {
    this.#following = true
    const stop = followSignals('', this.id, {
      onSignal: (signal) => {
        this.online = true
        if (signal.type === 'access') void this.refresh()
        if (signal.type === 'revision' && signal.revision > this.revision) void this.#advance(signal)
        for (const listener of this.#listeners) listener(signal)
      },
      onDrop: () => {
        this.online = false
        // A refused socket does not say why. A fetch tells lost access from a lost connection.
        void this.#catchUp()
      },
    })
    return () => {
      this.#following = false
      clearTimeout(this.#retry)
      stop()
    }
  }

  /** Typing changes only word counts, which come with the signal. An older fetch must not land on top of them. */
  async #advance({ revision, typed }: Extract<ProjectSignal, { type: 'revision' }>): Promise<void> {
    if (!typed || this.onBranch) return this.#catchUp()
    await this.#fetching
    if (typed.after > this.revision) return this.#catchUp()
    if (revision > this.revision)
      this.#applyChanges({ revision, records: [], removed: [], words: typed.words })
  }

  /** Resolves after a fetch that began after this call. Callers that come while one waits share it. */
  #catchUp(): Promise<void> {
    this.#nextFetch ??= this.#fetching = this.#fetching.then(() => {
      this.#nextFetch = undefined
      return this.#fetch()
    })
    return this.#nextFetch
  }

  async #fetch(): Promise<void> {
    const params = { project: this.id }
    const everything = this.#accessStale
    this.#accessStale = false
    clearTimeout(this.#retry)
    try {
      if (everything) return this.#applyState(await this.#api('GET /api/projects/:project', { params }))
      const query = { after: this.revision }
      this.#applyChanges(await this.#api('GET /api/projects/:project/changes', { params, query }))
    } catch (cause) {
      this.#accessStale ||= everything
      const error = errorBody(cause)
      if (['not_found', 'forbidden', 'unauthenticated'].includes(error.code)) this.lost = error
      else if (this.#following) this.#retry = setTimeout(() => this.#catchUp(), retryMilliseconds)
    }
  }

  #applyState(state: ProjectState): void {
    this.title = state.title
    this.access = state.access
    // A rewind takes records and text away without a trace, so the changes fetched since do not show it.
    const current = state.epoch === this.epoch && state.revision === this.revision
    if (current && this.story.records.size === state.records.length) return
    this.epoch = state.epoch
    this.story = new Story()
    this.words.clear()
    this.#applyChanges(state)
  }

  #applyChanges({ revision, records, removed, words }: StoryChanges): void {
    this.revision = revision
    const rows = [
      ...records.map((data) => ({ id: data.id, data })),
      ...removed.map((id) => ({ id, data: null })),
    ]
    if (rows.length > 0) this.story = this.story.with(rows)
    for (const [id, count] of Object.entries(words)) this.words.set(id, count)
    for (const id of removed) this.words.delete(id)
  }
}

export const [getProject, setProject] = createContext<Project>()
