export type {
  Guide,
  GuideDraft,
  GuideForm,
  GuideLeave,
  GuideOrder,
  GuidePassage,
  GuideQuestion,
  GuideSource,
} from '@inkwarden/protocol/run'
export { guided } from './guided.js'
