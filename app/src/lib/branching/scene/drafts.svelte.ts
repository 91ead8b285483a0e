import { byOrder, compile, limits, newId, ordersBetween, type Command } from '@inkwarden/protocol'
import type { ErrorBody } from '@inkwarden/protocol/run'
import { SvelteMap } from 'svelte/reactivity'
import { errorBody } from '../../api'
import { reportSaving } from '../../editor/saving'
import type { Project } from '../../project/project.svelte'
import type { Lens } from '../../views/lens.svelte'
import { removeRecord, reported } from '../../views/records'
import { heldFields, isBlank, sceneOf, wordsField, wordsOf, type Part, type PartOf } from './parts'

interface Draft {
  part: Part
  /** The fields that are shown as they were typed, and those of them that the server does not have yet. */
  typed: readonly string[]
  unsent: readonly string[]
  /** Its words as they were before the typing that the server does not have yet. Others' typing is merged by it. */
  was?: string
  removed?: boolean
  error?: ErrorBody
}

const pauseMilliseconds = 800
/** By person, project and branch, so that what is unfinished is still there after a visit elsewhere. */
const kept: Record<string, Drafts> = {}
const unspaced = (text = ''): string => text.replace(/\s/g, '')
const fieldsOf = (part: Part, names: readonly string[]) =>
  Object.entries(part).filter(([name]) => names.includes(name))

function askBeforeLosing(event: BeforeUnloadEvent): void {
  for (const drafts of Object.values(kept).filter(({ unsaved }) => unsaved.length > 0)) {
    void drafts.save()
    event.preventDefault()
  }
}

/**
 * The beats and edges of a project as a writer has them, which is ahead of the server. Only the fields that were
 * changed are sent, after a pause. One that is unfinished or refused stays here until it is put right.
 */
export class Drafts {
  readonly #project: Project
  readonly #drafts: SvelteMap<string, Draft>
  /** The part that has the keyboard. The server tidies spaces, which must not happen under the caret. */
  #entered: string | undefined
  #saving: Promise<void> = Promise.resolve()
  #timer: ReturnType<typeof setTimeout> | undefined

  constructor(project: Project) {
    this.#project = project
    const key = [project.person.id, project.id, project.branchId].join()
    const earlier = kept[key]
    this.#drafts = earlier ? earlier.#drafts : new SvelteMap()
    kept[key] = this
    addEventListener('beforeunload', askBeforeLosing)
  }

  /** The parts that hold something which would be lost with this page. */
  get unsaved(): Part[] {
    return [...this.#drafts.values()].flatMap(({ part, unsent }) =>
      unsent.length > 0 && !isBlank(part) && this.#project.story.has(sceneOf(part)) ? part : [],
    )
  }

  /** Those of them that waiting will not save. */
  get unfinished(): Part[] {
    return this.unsaved.filter((part) => heldFields(part).length > 0 || this.errorOf(part.id))
  }

  /** A scene's beats or edges, in order. Under a horizon, the stored ones that are revealed. */
  list<Type extends Part['type']>(type: Type, sceneId: string, { story, partial }: Lens): PartOf<Type>[] {
    const scene = compile(story).scenes.get(sceneId)
    const stored: readonly Part[] = (type === 'beat' ? scene?.beats : scene?.edges) ?? []
    if (partial) return [...stored] as PartOf<Type>[]
    const drafted = [...this.#drafts.values()]
      .filter(({ part, removed }) => part.type === type && sceneOf(part) === sceneId && !removed)
      .flatMap((draft) => this.#shown(draft) ?? [])
    return [...stored.filter(({ id }) => !this.#drafts.has(id)), ...drafted].sort(byOrder) as PartOf<Type>[]
  }

  errorOf(id: string): ErrorBody | undefined {
    return this.#drafts.get(id)?.error
  }

  /** Puts new parts in a list, in front of the one at an index. Gives their ids. */
  insert<Kind extends Part>(
    list: readonly Kind[],
    at: number,
    parts: Omit<Kind, 'id' | 'order'>[],
  ): string[] {
    return ordersBetween(list[at - 1]?.order, list[at]?.order, parts.length).map((order, index) => {
      const part = { ...parts[index], id: newId(), order } as Kind
      this.#put({ part, typed: Object.keys(part), unsent: Object.keys(part) })
      return part.id
    })
  }

  edit<Kind extends Part>(part: Kind, fields: Partial<Kind>): void {
    const { typed = [], unsent = [] } = this.#drafts.get(part.id) ?? {}
    const was = this.#wordsSeen(part)
    const also = (names: readonly string[]) => [
      ...Object.keys(fields),
      ...names.filter((name) => !(name in fields)),
    ]
    this.#put({ part: { ...part, ...fields }, typed: also(typed), unsent: also(unsent), was })
  }

  /** Moves a part one place up or down its list. */
  move(list: readonly Part[], at: number, step: -1 | 1): void {
    const [part, passed, beyond] = [list[at], list[at + step], list[at + 2 * step]]
    if (!part || !passed) return
    const [after, before] = step > 0 ? [passed, beyond] : [beyond, passed]
    this.edit(part, { order: ordersBetween(after?.order, before?.order)[0] })
  }

  /** Takes away a part that is empty, or whose words have gone into another, unless someone else has typed in it. */
  drop(part: Part): void {
    this.#put({ part, typed: [], unsent: [], was: this.#wordsSeen(part), removed: true })
  }

  /** Takes away a part, and offers Undo. */
  async remove({ id, type }: Part): Promise<void> {
    await this.save()
    if (!this.#project.story.find(type, id) || (await reported(removeRecord(this.#project, id))))
      this.#drafts.delete(id)
  }

  enter(id: string): void {
    this.#entered = id
  }

  /** A saved beat that was emptied goes when it is left. */
  leave(id: string): void {
    if (this.#entered === id) this.#entered = undefined
    const part = this.#drafts.get(id)?.part
    if (part?.type === 'beat' && isBlank(part) && this.#project.story.has(id)) this.drop(part)
    void this.save()
  }

  /** Saves, and forgets the parts that were added to a scene and never filled in. */
  close(scene: string): Promise<void> {
    for (const [id, { part }] of this.#drafts)
      if (sceneOf(part) !== scene) continue
      else if (isBlank(part) && !this.#project.story.has(id)) this.#drafts.delete(id)
      else this.leave(id)
    return this.save()
  }

  /** Sends all that can be sent. Never rejects. */
  save(): Promise<void> {
    clearTimeout(this.#timer)
    const turn = {}
    reportSaving(turn, true)
    return (this.#saving = this.#saving.then(async () => {
      // Removals go last, so that words which have moved are stored before their old place goes.
      const due = [...this.#drafts.values()]
        .filter((draft) => this.#commandFor(draft))
        .sort((a, b) => Number(a.removed ?? 0) - Number(b.removed ?? 0))
      while (due.length > 0) await this.#send(due.splice(0, limits.operationsPerCard))
      for (const [id, draft] of this.#drafts) {
        const settled = draft.removed
          ? !this.#commandFor(draft)
          : draft.unsent.length === 0 && id !== this.#entered
        if (settled) this.#drafts.delete(id)
      }
      reportSaving(turn, false)
    }))
  }

  #put(draft: Draft): void {
    this.#drafts.set(draft.part.id, draft)
    clearTimeout(this.#timer)
    this.#timer = setTimeout(() => this.save(), pauseMilliseconds)
  }

  /** The stored words that this writer has seen. Those that are typed over are no longer kept up to date. */
  #wordsSeen(part: Part): string | undefined {
    const draft = this.#drafts.get(part.id)
    return draft?.removed || draft?.typed.includes(wordsField(part)) ? draft.was : wordsOf(part)
  }

  #shown({ part, typed, unsent }: Draft): Part | undefined {
    const stored = this.#project.story.find(part.type, part.id)
    if (stored) return { ...stored, ...Object.fromEntries(fieldsOf(part, typed)) }
    return unsent.length > 0 ? part : undefined
  }

  /** A part that someone else has removed while it was being changed is made again. */
  #commandFor({ part, unsent, was, removed }: Draft): { command: Command; held: string[] } | undefined {
    const { story } = this.#project
    const { id: record, type } = part
    const stored = story.find(type, record)
    if (removed) {
      const asSeen = stored && unspaced(wordsOf(stored)) === unspaced(was)
      return asSeen ? { command: { type: 'record.remove', record }, held: [] } : undefined
    }
    if (unsent.length === 0 || !story.has(sceneOf(part))) return undefined
    const held = heldFields(part)
    const names = (stored ? unsent : Object.keys(part)).filter(
      (name) => ![...held, 'id', 'type', 'origin', 'trusted'].includes(name),
    )
    if (stored ? names.length === 0 : isBlank(part) || held.includes('kind')) return undefined
    const fields = Object.fromEntries(
      fieldsOf(part, names).map(([name, value]) => [name, value?.toString().trim() || null]),
    )
    const command: Command = stored
      ? { type: 'record.update', record, fields, was: { [wordsField(part)]: was ?? '' } }
      : { type: 'record.create', record, of: type, fields }
    return { command, held }
  }

  /** One that is refused does not hold up the others. */
  async #send(drafts: Draft[]): Promise<void> {
    const due = drafts.flatMap((draft) => {
      const found = this.#commandFor(draft)
      return found ? { ...found, draft } : []
    })
    if (due.length === 0) return
    try {
      await this.#project.send(due.map(({ command }) => command))
    } catch (cause) {
      const [only, another] = drafts
      if (another) for (const draft of drafts) await this.#send([draft])
      else if (only) this.#refuse(only.part.id, errorBody(cause))
      return
    }
    for (const { draft, held } of due) {
      const now = this.#drafts.get(draft.part.id)
      if (!now) continue
      const sent = Object.fromEntries(fieldsOf(draft.part, now.unsent))
      const unsent = fieldsOf(now.part, now.unsent)
        .filter(([name, value]) => held.includes(name) || sent[name] !== value)
        .map(([name]) => name)
      const field = wordsField(draft.part)
      const was = draft.unsent.includes(field) && !held.includes(field) ? wordsOf(draft.part) : now.was
      this.#drafts.set(now.part.id, { ...now, unsent, was, error: undefined })
    }
  }

  #refuse(id: string, error: ErrorBody): void {
    const draft = this.#drafts.get(id)
    if (draft) this.#drafts.set(id, { ...draft, error, removed: false })
  }
}
