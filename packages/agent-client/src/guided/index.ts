export type {
  Guide,
  GuideDraft,
  GuideForm,
  GuideLeave,
  GuideOrder,
  GuidePassage,
} from '@inkwarden/protocol/run'
export { guided } from './guided.js'
