export { apiClient, type Api } from './api-client.js'
export { followSignals, type SignalHandlers } from './signals.js'
