import type { Chat, ProjectSignal } from '@inkwarden/protocol'
import type { Mode } from '@inkwarden/protocol/rules'
import { tick } from 'svelte'
import { api } from '../api'
import { Preference } from '../preference.svelte'
import type { Project } from '../project/project.svelte'
import type { Addressee } from './addressee'
import { Conversation } from './conversation.svelte'
import type { ModeChoice } from './modes'

/** The shortest time between two fetches of the list, since a streaming run signals many times a second. */
const listMilliseconds = 1_000

/** By person and project. They outlive the panel, so a run goes on wherever in the app its person goes. */
const everyones: Record<string, Chats> = {}

/** One person's chats in one project. */
export class Chats {
  /** Newest first. Undefined until loaded. */
  list = $state.raw<Chat[]>()
  readonly mode: Preference<Mode>
  /** The desk is chosen in the mode menu. `mode` is then what a chat that is opened goes on in. */
  readonly atDesk: Preference<boolean>

  #project: Project
  /** The chat that the next first message will make. */
  #fresh: Conversation
  readonly #opened: Record<string, Conversation> = Object.create(null)
  #listDue = false
  #listings = 0

  static of(project: Project): Chats {
    const chats = (everyones[`${project.person.id}/${project.id}`] ??= new Chats(project))
    chats.#project = project
    return chats
  }

  private constructor(project: Project) {
    this.#project = project
    this.mode = new Preference<Mode>(`mode:${project.id}`, 'suggest')
    this.atDesk = new Preference(`at-desk:${project.id}`, false)
    this.#fresh = $state.raw(this.#conversation(undefined))
  }

  /** With no id, the new chat. */
  get(id: string | undefined): Conversation {
    return id === undefined ? this.#fresh : (this.#opened[id] ??= this.#conversation(id))
  }

  /** Between a chat and the desk, what has been typed moves along, to a new chat or a new session. */
  async choose(choice: ModeChoice, present: ModeChoice, from?: Addressee): Promise<void> {
    if (choice !== 'desk') this.mode.value = choice
    if ((choice === 'desk') === (present === 'desk')) return
    const text = from?.draft ?? ''
    if (from) from.draft = ''
    this.atDesk.value = choice === 'desk'
    await this.#project.openChat(undefined)
    await tick()
    this.#project.chatDraft = { text }
  }

  /** Whether this tab knows a run in that chat to be under way. */
  isBusy(id: string): boolean {
    return this.#opened[id]?.busy ?? false
  }

  async delete(id: string): Promise<void> {
    await this.#opened[id]?.stop()
    await api('DELETE /api/chats/:chat', { params: { chat: id } })
    if (this.#project.chatId === id) await this.#project.openChat(undefined)
    delete this.#opened[id]
    await this.loadList()
  }

  async loadList(): Promise<void> {
    const listing = ++this.#listings
    const list = await api('GET /api/projects/:project/chats', { params: { project: this.#project.id } })
    if (listing === this.#listings) this.list = list
  }

  /** Keeps the chats current until the returned function is called. */
  follow(): () => void {
    const stop = this.#project.onSignal((signal) => this.#hear(signal))
    const poll = setInterval(() => this.#catchUpOnRunning(), Conversation.pollMilliseconds)
    this.loadList().catch(() => {})
    return () => {
      stop()
      clearInterval(poll)
    }
  }

  #hear(signal: ProjectSignal): void {
    if (signal.type === 'revision' || signal.type === 'job') return
    if (signal.type === 'run') this.#opened[signal.chatId]?.catchUp(signal.runId)
    else for (const conversation of Object.values(this.#opened)) void conversation.reload()
    if (signal.type !== 'run' || !signal.streaming) this.#loadListSoon()
  }

  #catchUpOnRunning(): void {
    for (const conversation of Object.values(this.#opened)) conversation.catchUp()
  }

  #loadListSoon(): void {
    if (this.#listDue) return
    this.#listDue = true
    setTimeout(() => {
      this.#listDue = false
      this.loadList().catch(() => {})
    }, listMilliseconds)
  }

  #conversation(id: string | undefined): Conversation {
    return new Conversation(this.#project.id, id, (conversation) => void this.#adopt(conversation))
  }

  /** Files the new chat under the id that its first message gave it. It stays on screen while the address changes. */
  async #adopt(conversation: Conversation): Promise<void> {
    const { id } = conversation
    if (id === undefined || conversation !== this.#fresh) return
    this.#opened[id] = conversation
    this.loadList().catch(() => {})
    if ((this.#project.chatId ?? this.#project.sessionId) === undefined) await this.#project.openChat(id)
    this.#fresh = this.#conversation(undefined)
  }
}
