export const projectRoles = ['viewer', 'commenter', 'editor'] as const
export const workspaceRoles = ['member', 'admin', 'owner'] as const
export type ProjectRole = (typeof projectRoles)[number]
export type WorkspaceRole = (typeof workspaceRoles)[number]
export type Role = ProjectRole | WorkspaceRole

export const modes = ['ask', 'suggest', 'auto'] as const
export type Mode = (typeof modes)[number]

/** Where a person stands in a project. */
export interface Access {
  role: Role
  /** `workspace` and `project` are the two AI switches. */
  switches: { workspace: boolean; project: boolean } & Modules
}

/** The project's optional parts, each on or off. */
export interface Modules {
  branching: boolean
}

export function canEdit(role: Role): boolean {
  return role !== 'viewer' && role !== 'commenter'
}

export function canManage(role: Role): boolean {
  return role === 'admin' || role === 'owner'
}

export function canUseAi({ role, switches }: Access): boolean {
  return canEdit(role) && switches.workspace && switches.project
}
