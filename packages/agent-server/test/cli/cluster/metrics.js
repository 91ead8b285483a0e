import { readFileSync } from 'node:fs'
import test from 'tape'
import { newBook, one, scrape } from './stage.js'

test('metrics need the token, are all documented, and name nobody', async (t) => {
  const b = await newBook(t)
  const headers = { cookie: b.owner.cookie }
  for (const path of [
    `/api/projects/${b.projectId}/search?q=lighthouse`,
    '/api/lighthouse',
    '/join/lighthouse',
  ])
    await (await fetch(one.url + path, { headers })).text()
  t.equal((await fetch(`${one.url}/metrics`)).status, 401)
  t.equal((await scrape(one, 'another token')).status, 401)

  const text = await (await scrape(one)).text()
  t.match(
    text,
    /^inkwarden_requests_total\{method="GET",route="\/api\/projects\/:project\/search",status="\d+"\} 1$/m,
  )
  t.match(text, /^inkwarden_rate_refusals_total\{limit="sign-in"\} \d+$/m)
  t.match(text, /^inkwarden_database_up 1$/m)
  t.doesNotMatch(text, /lighthouse|[\da-f]{8}-[\da-f]{4}/)
  const page = readFileSync(new URL('../../../../../docs/operations.md', import.meta.url), 'utf8')
  const names = (source, pattern) => [...source.matchAll(pattern)].map(([, name]) => name).sort()
  t.deepEqual(names(text, /^# TYPE (inkwarden_\w+)/gm), names(page, /^\| `(inkwarden_\w+)`/gm))
})
