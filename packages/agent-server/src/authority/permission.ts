import { mainBranch } from '@inkwarden/protocol'
import { aiRefusal, editRefusal, type Access, type Verdict } from '@inkwarden/protocol/rules'
import { InkwardenError } from '@inkwarden/protocol/run'
import { accessOf } from '../accounts/access.js'
import type { Draft } from '../ledger/draft.js'
import type { Address, Ledger } from '../ledger/ledger.js'

/** Throws the gate's refusal, if that is what it gave. */
export function enforce(verdict: Verdict | undefined): void {
  if (verdict?.verdict === 'refuse') throw new InkwardenError(verdict.code, verdict.reason)
}

export function mayEdit<Given extends Access>(access: Given): Given {
  enforce(editRefusal(access))
  return access
}

/** Branches are for editors. Anyone else may neither read one nor comment there. */
export function mayEnter<Given extends Access>(access: Given, branchId: string): Given {
  if (branchId === mainBranch || !editRefusal(access)) return access
  throw new InkwardenError('forbidden', `A ${access.role} cannot open a branch.`)
}

/**
 * A commit at an address that a person has named. The ledger looks for a branch before `work` can ask who they are,
 * and its answer would tell a stranger that the project exists.
 */
export async function commitFor<Result>(
  ledger: Ledger,
  userId: string,
  address: Address,
  work: (draft: Draft) => Promise<Result>,
): Promise<Result> {
  const { projectId, branchId } = address
  if (branchId !== mainBranch) mayEnter(await accessOf(ledger.database.sql, userId, projectId), branchId)
  return ledger.commit(address, work)
}

export function mayUseAi<Given extends Access>(access: Given): Given {
  enforce(aiRefusal(access))
  return access
}
