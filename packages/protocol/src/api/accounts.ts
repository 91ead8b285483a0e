import { z } from 'zod'
import { Label } from '../records/index.js'
import { projectRoles, type Role, type WorkspaceRole } from '../rules/roles.js'
import type { Empty } from './routes.js'

export const Email = z
  .string()
  .trim()
  .toLowerCase()
  .max(254)
  .regex(/^[^\s@\p{C}]+@[^\s@\p{C}]+$/u, 'is not an email address')
export const Password = z.string().min(8, 'needs at least 8 characters').max(1024)

export const SignUp = z.object({ email: Email, name: Label, password: Password })
export const SignIn = z.object({ email: Email, password: z.string().max(1024) })
export const Joining = z.object({ account: SignUp.optional() })
export const WorkspaceChange = z.object({ name: Label.optional(), aiEnabled: z.boolean().optional() })
export const ProjectChange = z.object({
  title: Label.optional(),
  aiEnabled: z.boolean().optional(),
  branchingEnabled: z.boolean().optional(),
})
/** A project role makes a guest of that project; `member` and `admin` join its workspace. */
export const RoleChoice = z.object({ role: z.enum([...projectRoles, 'member', 'admin']) })
export const MemberChoice = z.object({ role: z.enum(['member', 'admin']) })
export const AccountChange = z.object({ name: Label })
export const CurrentPassword = z.object({ current: SignIn.shape.password })
export const PasswordChange = CurrentPassword.extend({ password: Password })

export interface Person {
  id: string
  email: string
  name: string
}

export interface Workspace {
  id: string
  name: string
  aiEnabled: boolean
  role: WorkspaceRole
}

export interface Member extends Person {
  role: WorkspaceRole
}

/** In bytes. */
export interface StorageUse {
  versions: number
  assets: number
}

export interface WorkspaceDetails {
  name: string
  aiEnabled: boolean
  members: Member[]
  storage: StorageUse
  /** In bytes. Null: no limit. */
  storageQuota: number | null
}

/** An invitation that nobody has used yet. Its link cannot be shown again. */
export interface OpenInvitation {
  id: string
  role: Role
  invitedBy: string
  expiresAt: string
}

/** A browser that is signed in to an account. */
export interface OpenSession {
  signedInAt: string
  /** The network address that it signed in from. */
  address?: string
  /** It is the one that asks. */
  current: boolean
}

export interface ProjectSummary {
  id: string
  workspaceId: string
  title: string
  role: Role
}

export type Session =
  /** No account exists yet. */
  | { state: 'new' }
  | { state: 'signed-out' }
  /** `hosted`: an embedding application keeps their name and password. */
  | {
      state: 'signed-in'
      person: Person
      hosted: boolean
      workspaces: Workspace[]
      projects: ProjectSummary[]
    }

export interface AccountRoutes {
  'GET /api/session': { reply: Session }
  /** Creates the owner, a workspace and the sample project, and signs in. Works once. */
  'POST /api/setup': { body: z.input<typeof SignUp>; reply: { projectId: string } }
  'POST /api/session': { body: z.input<typeof SignIn>; reply: Session }
  'DELETE /api/session': { reply: Empty }
  'PATCH /api/account': { body: z.input<typeof AccountChange>; reply: Empty }
  /** Ends every session, and gives this browser a new one. Its sockets must be opened again. */
  'PUT /api/account/password': { body: z.input<typeof PasswordChange>; reply: Empty }
  /** Newest first. */
  'GET /api/account/sessions': { reply: OpenSession[] }
  /** Does to sessions what a change of password does. */
  'DELETE /api/account/sessions': { body: z.input<typeof CurrentPassword>; reply: Empty }
  'GET /api/workspaces/:workspace': { reply: WorkspaceDetails }
  'PUT /api/workspaces/:workspace/members/:person': { body: z.input<typeof MemberChoice>; reply: Empty }
  'DELETE /api/workspaces/:workspace/members/:person': { reply: Empty }
  'PATCH /api/workspaces/:workspace': { body: z.input<typeof WorkspaceChange>; reply: Empty }
  'PATCH /api/projects/:project': { body: z.input<typeof ProjectChange>; reply: Empty }
  /** For good, with its text, versions, pictures and everyone's chats. */
  'DELETE /api/projects/:project': { reply: Empty }
  'GET /api/projects/:project/people': { reply: (Person & { role: Role })[] }
  'PUT /api/projects/:project/people/:person': { body: z.input<typeof RoleChoice>; reply: Empty }
  'DELETE /api/projects/:project/people/:person': { reply: Empty }
  /** The link is `/join/CODE`, and works once. */
  'POST /api/projects/:project/invitations': { body: z.input<typeof RoleChoice>; reply: { url: string } }
  /** All that would let someone into the project: its own, and those that make a member of its workspace. */
  'GET /api/projects/:project/invitations': { reply: OpenInvitation[] }
  'DELETE /api/projects/:project/invitations/:invitation': { reply: Empty }
  'GET /api/invitations/:code': { reply: { projectTitle: string; role: Role; invitedBy: string } }
  /** Joins as the signed-in person, or with a new account. */
  'POST /api/invitations/:code': { body: z.input<typeof Joining>; reply: { projectId: string } }
}
