import type { AccountRoutes } from './accounts.js'
import type { AssetRoutes } from './assets.js'
import type { BibleRoutes } from './bible.js'
import type { BranchRoutes } from './branches.js'
import type { ConnectionRoutes } from './connections.js'
import type { ContinuityRoutes } from './continuity.js'
import type { HorizonRoutes } from './horizon.js'
import type { ImageRoutes } from './images.js'
import type { InlineRoutes } from './inline.js'
import type { PassageRoutes } from './passages.js'
import type { TransferRoutes } from './transfer.js'
import type { JobRoutes } from './jobs.js'
import type { ModelRoutes } from './models.js'
import type { RunRoutes } from './runs.js'
import type { StoryRoutes } from './story.js'

/**
 * The app's HTTP API, by `METHOD /path`. `body` is the JSON sent, `query` the query string and `reply` the JSON
 * answered. A failure answers `{ error: ErrorBody }`. These routes take the session cookie and refuse bearer tokens.
 * Those that read or write a project's story do so on main, or with `?branch=`, for an editor, on that branch.
 */
export type Routes = AccountRoutes &
  ModelRoutes &
  RunRoutes &
  StoryRoutes &
  AssetRoutes &
  BranchRoutes &
  JobRoutes &
  BibleRoutes &
  ConnectionRoutes &
  ContinuityRoutes &
  HorizonRoutes &
  ImageRoutes &
  InlineRoutes &
  PassageRoutes &
  TransferRoutes

export type Route = keyof Routes

/** The `:names` in a route. */
export type RouteParams<Path extends string> = Path extends `${string}:${infer Name}/${infer Rest}`
  ? Record<Name, string> & RouteParams<Rest>
  : Path extends `${string}:${infer Name}`
    ? Record<Name, string>
    : unknown

export type Empty = Record<string, never>
