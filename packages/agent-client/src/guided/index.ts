export type { Guide, GuideForm, GuidePassage } from '@inkwarden/protocol/run'
export { guided } from './guided.js'
