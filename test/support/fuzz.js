const { FUZZ, PROPERTY_SEED } = process.env
const seed = Number(PROPERTY_SEED ?? (FUZZ ? Date.now() % 2 ** 31 : 1))

/** fast-check's settings for `runs` cases. FUZZ=50 runs fifty times as many, from a fresh seed that a failure prints. */
export const fuzzing = (runs) => ({ seed, numRuns: runs * Number(FUZZ ?? 1) })
