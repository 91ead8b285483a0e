import { InkwardenError } from '@inkwarden/protocol/run'
import type { RequestHandler } from 'express'
import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client'
import { hashToken } from '../accounts/credentials.js'
import type { Services } from '../services.js'
import { databaseAnswers } from './health.js'
import type { Traffic } from './traffic.js'

/** Starts measuring, and answers Prometheus when it presents `token`. Every label has a fixed set of values. */
export function metrics(services: Services, traffic: Traffic, token: string): RequestHandler {
  const registry = measure(services, traffic)
  return async ({ headers }, response) => {
    const presented = /^Bearer +(.+)$/i.exec(headers.authorization ?? '')?.[1] ?? ''
    response.set('Cache-Control', 'no-store')
    if (hashToken(presented) !== hashToken(token)) {
      response.set('WWW-Authenticate', 'Bearer')
      const remedy = 'Send METRICS_TOKEN as a bearer token.'
      throw new InkwardenError('unauthenticated', 'Metrics are for the operator.', { remedy })
    }
    response.type(registry.contentType).send(await registry.metrics())
  }
}

function measure({ database, loops, rates }: Services, traffic: Traffic): Registry {
  // Its own registry, because an application that embeds the server may use the global one.
  const register = new Registry()
  const named = (name: string, help: string) => ({ name: `inkwarden_${name}`, help, registers: [register] })
  const gauge = (name: string, help: string, read: () => number | Promise<number>): Gauge =>
    new Gauge({
      ...named(name, help),
      async collect() {
        this.set(await read())
      },
    })
  collectDefaultMetrics({ register })

  const requests = new Counter({
    ...named('requests_total', 'Requests answered.'),
    labelNames: ['method', 'route', 'status'],
  })
  const durations = new Histogram({
    ...named('request_seconds', 'How long requests took.'),
    labelNames: ['method', 'route'],
    buckets: [0.005, 0.025, 0.1, 0.25, 1, 5, 30],
  })
  traffic.onAnswer = ({ method, route, status, ms }) => {
    requests.inc({ method, route, status })
    durations.observe({ method, route }, ms / 1000)
  }

  const refusals = new Counter({
    ...named('rate_refusals_total', 'Refusals by a rate limit.'),
    labelNames: ['limit'],
  })
  rates.onRefusal = (limit) => refusals.inc({ limit })

  const gaps = new Counter(named('bus_gaps_total', 'Times that the listening connection was made again.'))
  database.bus.subscribe(({ type }) => type === 'gap' && gaps.inc())

  gauge('sockets', 'Open WebSockets.', () => traffic.sockets)
  gauge('server_runs', 'Runs whose loop is in this process.', () => loops.runs.length)
  gauge('database_up', '1 while the database answers.', () => databaseAnswers(database.sql).then(Number))
  return register
}
