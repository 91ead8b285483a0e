export * from './gate.js'
export * from './roles.js'
