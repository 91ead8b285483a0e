export { batchingHost, type CallTool } from './batching-host.js'
export { runGranted, type GrantedRun } from './run-granted.js'
export { transcriptWriter, type TranscriptStore, type TranscriptWriter } from './transcript-writer.js'
export { modelFor } from './model-for.js'
