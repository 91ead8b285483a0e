import type { ErrorEntry } from './errors.js'

/** Failures of a model or of the way to it. */
export const modelErrors = {
  model_unreachable: { status: 502, fault: 'run', remedy: 'Start the model server, or check its address.' },
} as const satisfies Record<string, ErrorEntry>
