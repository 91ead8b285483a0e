import { modelErrors } from './model-errors.js'
import { serverErrors } from './server-errors.js'

export interface ErrorEntry {
  /** The HTTP status it travels with. */
  status: number
  /** `call`: the model is told and may correct the call. `run`: the run stops with this reason. */
  fault: 'call' | 'run'
  /** The usual next step, for a person. */
  remedy: string
}

export const errorCatalogue = { ...serverErrors, ...modelErrors } satisfies Record<string, ErrorEntry>
export type ErrorCode = keyof typeof errorCatalogue

/** An error as it is stored and sent. */
export interface ErrorBody {
  code: ErrorCode
  /** Names the cause. */
  message: string
  remedy: string
  /** Seconds to wait before trying again. */
  retryAfter?: number
}

export interface ErrorDetails {
  remedy?: string
  retryAfter?: number
  cause?: unknown
}

export class InkwardenError extends Error {
  override readonly name = 'InkwardenError'
  readonly code: ErrorCode
  readonly remedy: string
  readonly retryAfter: number | undefined

  constructor(code: ErrorCode, message: string, details: ErrorDetails = {}) {
    super(message, { cause: details.cause })
    this.code = code
    this.remedy = details.remedy ?? errorCatalogue[code].remedy
    this.retryAfter = details.retryAfter
  }

  toJSON(): ErrorBody {
    return { code: this.code, message: this.message, remedy: this.remedy, retryAfter: this.retryAfter }
  }
}
