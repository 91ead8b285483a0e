import { modelServer } from '../../../../test/support/model-server.js'
import { testDatabase } from '../support/database.js'
import { testServer } from '../support/server.js'

/**
 * Gives `serve(t, env)`, which starts servers on one database, and closes that database after the last test.
 * Make it the file's last top-level await: tape starts once it has something to do on finishing.
 */
export async function sharedDatabase(test, options) {
  const database = await testDatabase()
  test.onFinish(() => database.close())
  return async (t, env) => {
    const server = await testServer({ ...options, database, env })
    t.teardown(() => server.close())
    return server
  }
}

/** A person with a project of their own, in which AI is on unless `ai` is false. */
export async function writer(server, { ai = true } = {}) {
  const person = await server.person()
  const seed = { title: 'The Lighthouse', notes: [] }
  const options = { origin: 'person', trusted: true, ai }
  const projectId = await server.services.authority.projects.create(
    person.id,
    person.workspaceId,
    seed,
    options,
  )
  return { ...person, projectId }
}

export async function model(t, script, options) {
  const server = await modelServer(script, options)
  t.teardown(() => server.close())
  return server
}

/** A script for a model that passes Test. */
export const able = ({ tools }) =>
  tools ? { calls: [{ name: tools[0].function.name, arguments: { title: 'Harbour' } }] } : { text: 'ready' }
