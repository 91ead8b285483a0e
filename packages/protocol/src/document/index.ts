export * from './schema.js'
export * from './links.js'
