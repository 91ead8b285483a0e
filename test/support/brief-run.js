/** V8's flags for a process that lives a few seconds, in which most optimised code would not repay its compiling. */
export const briefRun = [
  '--wasm-tiering-budget=200000000',
  process.versions.node.startsWith('20.')
    ? '--interrupt-budget=2000000'
    : '--invocation-count-for-turbofan=30000',
]
