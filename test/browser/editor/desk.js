import { openDesk } from '../../support/editor.js'
import { modelServer } from '../../support/model-server.js'

/** What the model says next, first to last. */
export const turns = []
export const model = await modelServer(() => turns.shift())

const env = { AI_PROVIDER: 'ollama', AI_BASE_URL: model.url, AI_MODEL_AGENT: 'slow', AI_MODEL_FAST: 'quick' }
export const desk = await openDesk({ env })
export const { story, ada, ben } = desk
