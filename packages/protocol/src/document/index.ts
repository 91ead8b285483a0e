export * from './schema.js'
export * from './links.js'
export * from './typography.js'
export * from './words.js'
