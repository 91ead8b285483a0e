declare module 'fs-native-extensions' {
  /** Takes an exclusive lock, held until the descriptor closes. False if another descriptor has it. */
  export function tryLock(descriptor: number): boolean
}
