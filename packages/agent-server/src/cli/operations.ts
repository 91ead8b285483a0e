import { ask } from './ask.js'
import { backUp } from './backup.js'
import { exportProject } from './export.js'
import { importProject } from './import.js'
import type { Operation } from './operation.js'
import { workspacePlan } from './plan.js'
import { storageQuota } from './quota.js'
import { createToken } from './token.js'
import { addUser, resetPassword, signOut } from './user.js'

/** What a running server will do for the command line. */
export const operations: Operation<never, unknown>[] = [
  addUser,
  resetPassword,
  signOut,
  importProject,
  exportProject,
  createToken,
  workspacePlan,
  storageQuota,
  ask,
  backUp,
]
