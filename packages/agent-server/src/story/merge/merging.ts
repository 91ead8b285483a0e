import { Story, type MergeConflict, type Note, type Side, type StoryRecord } from '@inkwarden/protocol'
import { describe } from '../describe.js'

/** What one side has done since the fork. */
export interface SideState {
  story: Story
  /** The records that it has changed, and the notes that it has written in. */
  touched: ReadonlySet<string>
}

export type Question = Omit<MergeConflict, 'id' | 'choice'>

export interface MergeInput {
  /** As they were at the fork: at least the records that the branch has touched. */
  base: ReadonlyMap<string, StoryRecord>
  main: SideState
  branch: SideState
  /** The title of the note on main whose lock freezes a record. */
  lockOn(record: StoryRecord): string | undefined
  /** Answers `main` while the person has not chosen. */
  decide(question: Question): Side
}

/** Main's records, on their way to holding the branch's changes. */
export class Merging {
  readonly input: MergeInput
  readonly records: Map<string, StoryRecord>
  readonly changed = new Set<string>()
  /** The notes whose text must stay as main has it. */
  readonly leftOut = new Set<string>()
  readonly remarks: string[] = []
  #story: Story | undefined

  constructor(input: MergeInput) {
    this.input = input
    this.records = new Map(input.main.story.records)
  }

  set(record: StoryRecord): void {
    this.records.set(record.id, record)
    this.changed.add(record.id)
    this.#story = undefined
  }

  remove(id: string): void {
    this.records.delete(id)
    this.changed.add(id)
    this.#story = undefined
  }

  /** The records as they now stand. */
  get story(): Story {
    return (this.#story ??= new Story(new Map(this.records)))
  }

  note(id: string | null): Note | undefined {
    const record = id === null ? undefined : this.records.get(id)
    return record?.type === 'note' ? record : undefined
  }

  get notes(): Note[] {
    return [...this.records.values()].filter((record) => record.type === 'note')
  }

  describe(record: StoryRecord): string {
    const { main, branch } = this.input
    return describe((branch.story.records.has(record.id) ? branch : main).story, record)
  }

  ask(
    record: StoryRecord,
    about: string,
    main: string,
    branch: string,
    sides: Side[] = ['main', 'branch'],
  ): Side {
    return this.input.decide({
      recordId: record.id,
      subject: this.describe(record),
      about,
      main,
      branch,
      sides,
    })
  }
}
