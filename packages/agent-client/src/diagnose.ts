export { diagnoseConnection, localFetch, type Diagnosis, type LocalEndpoint } from './diagnose-connection.js'
export { guidanceFor, guidedCause, testModel, type TestOptions } from './diagnose-model.js'
