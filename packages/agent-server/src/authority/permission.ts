import { mainBranch } from '@inkwarden/protocol'
import { aiRefusal, editRefusal, type Access, type Verdict } from '@inkwarden/protocol/rules'
import { InkwardenError } from '@inkwarden/protocol/run'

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

export function mayUseAi<Given extends Access>(access: Given): Given {
  enforce(aiRefusal(access))
  return access
}
