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

export function mayUseAi<Given extends Access>(access: Given): Given {
  enforce(aiRefusal(access))
  return access
}
