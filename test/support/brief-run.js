/** V8's flags for a process that lives a few seconds, in which most optimised code would not repay its compiling. */
export const briefRun = [
  '--liftoff-only',
  '--wasm-lazy-validation',
  process.versions.node.startsWith('20.')
    ? '--interrupt-budget=2000000'
    : '--invocation-count-for-turbofan=30000',
]
