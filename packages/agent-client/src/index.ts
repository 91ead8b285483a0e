export { errorCatalogue, InkwardenError } from '@inkwarden/protocol/run'
export type * from '@inkwarden/protocol/run'
export { estimateTokens } from './budget/tokens.js'
export { conform } from './calls/conform.js'
export { historyOf } from './loop/history.js'
export type { RunListener } from './loop/reporter.js'
export { runAgent, type RunOptions, type RunResult } from './loop/run-agent.js'
export type { CallResult, Tool, ToolHost } from './loop/tools.js'
export type * from './model.js'
export {
  anthropicModel,
  compatibleModel,
  createModel,
  listModels,
  ollamaModel,
  type OneProviderOptions,
} from './providers/create-model.js'
export type { ListedModel, ModelOptions } from './providers/dialect.js'
export { defaultBaseUrls, type EndpointOptions, type Provider } from './providers/endpoint.js'
export * from './diagnose.js'
