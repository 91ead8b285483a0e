import type { RunSetup } from '@inkwarden/protocol/run'
import { guided } from '../guided/guided.js'
import type { Model } from '../model.js'

/** A model as a run's setup wants it used: with guided turns, kept to a schema, or as it is. */
export function modelFor(model: Model, { guide, schema }: Pick<RunSetup, 'guide' | 'schema'>): Model {
  if (guide) return guided(model, guide)
  if (!schema) return model
  return { ...model, reply: (request) => model.reply({ ...request, schema, temperature: 0 }) }
}
