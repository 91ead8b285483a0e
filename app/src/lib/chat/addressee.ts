import type { RunRequest } from '@inkwarden/protocol'
import type { ErrorBody } from '@inkwarden/protocol/run'

/** What goes along with a message. */
export type Enclosed = Pick<RunRequest, 'mentions' | 'openNote' | 'selection'>

/** What the message box writes to: a chat, or a desk session. */
export interface Addressee {
  draft: string
  /** The notes chosen from the `@` list, which settles which is meant when two share a title. */
  picked: string[]
  /** It can take a message. */
  readonly loaded: boolean
  readonly error: ErrorBody | undefined
  /** Whether `error` is about the message in the box. */
  readonly draftRefused: boolean
  readonly horizon?: string
  /** While it is, Stop takes the place of Send. */
  readonly busy?: boolean
  stop?(): Promise<void>
}
