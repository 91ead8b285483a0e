import { InkwardenError } from '@inkwarden/protocol/run'
import type { MemberWorkspace } from '../models/standing.js'
import type { Services } from '../services.js'

export type Stream = 'stdout' | 'stderr'

export interface OperationContext {
  services: Services
  /** Writes to the caller's terminal. */
  print(stream: Stream, text: string): void
  /** Aborted when the caller asks to stop or goes away, and when the server shuts down. */
  signal: AbortSignal
}

/**
 * The part of a command that needs the database. It runs in whichever process has that open, so its input and
 * result are JSON, and files, standard input and the environment are read by the command beforehand.
 *
 * Every command is loaded on every start. Import anything slow inside the function that needs it.
 */
export interface Operation<Input, Result> {
  name: string
  run(input: Input, context: OperationContext): Promise<Result>
}

/** The user that `--as` names. */
export async function actingUser({ accounts }: Services, email: string): Promise<string> {
  const { Email } = await import('@inkwarden/protocol')
  const userId = await accounts.idOf(Email.safeParse(email).data ?? '')
  if (userId) return userId
  throw new InkwardenError('not_found', `No account has the address ${email}.`, {
    remedy: 'Check the address and --data, or add the account with “inkwarden user add”.',
  })
}

/** The user that `--as` names, and the workspace that they own. */
export async function actingOwner(
  services: Services,
  email: string,
): Promise<{ userId: string; workspace: MemberWorkspace }> {
  const { ownedWorkspace } = await import('../models/standing.js')
  const userId = await actingUser(services, email)
  const workspace = await ownedWorkspace(services.database.sql, userId)
  if (workspace) return { userId, workspace }
  throw new InkwardenError('not_found', `${email} owns no workspace.`, {
    remedy: 'Name the workspace’s owner with --as.',
  })
}

/** Drops the control characters with which a model's or a manuscript's text could command a terminal. */
export function printable(text: string): string {
  return text.replace(/(?![\n\t])\p{Cc}/gu, '')
}
