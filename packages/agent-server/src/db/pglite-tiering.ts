import { setFlagsFromString } from 'node:v8'

/**
 * For a process that will end before most of PGlite's optimised code would have paid for its compiling, which is a
 * third of a short command's work. Call it before PGlite starts.
 */
export function optimiseLate(): void {
  setFlagsFromString('--wasm-tiering-budget=200000000')
}
