export { compile, firstValueOf, fits } from './compile.js'
export * from './editing.js'
export * from './play.js'
export * from './script.js'
