import test from 'tape'
import { env, nginx, one, two } from './stage.js'

const storyAndPeople =
  /ferry|gulls|tide|harbour|lighthouse|undertow|scraps|mending|lamps|§|example\.com|not the password/i
/** Every session, token, code and hash is a longer run of these than any word. An account's id is no secret. */
const token = /[\w-]{40}/

test('after all of that, the logs hold no story, query or secret', async (t) => {
  const logs = (await Promise.all([one.done, two.done])).map(({ stderr }) => stderr).join('')
  const lines = logs
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
  t.deepEqual(
    lines.filter(({ level, security }) => !['debug', 'info'].includes(level) && !security),
    [],
  )
  const { time, ms, ...line } = lines.find(({ route }) => route === '/setup/:code')
  t.deepEqual(line, {
    level: 'info',
    method: 'GET',
    route: '/setup/:code',
    status: 302,
    ip: '127.0.0.1',
    msg: 'request',
  })
  t.ok(Date.parse(time) > 0 && ms >= 0)

  const secrets = [env.METRICS_TOKEN, env.AI_KEY_SECRET, env.AI_API_KEY, env.DATABASE_URL]
  const leaks = (line) =>
    storyAndPeople.test(line) || token.test(line) || secrets.some((secret) => line.includes(secret))
  t.deepEqual((logs + (nginx?.logs() ?? '')).split('\n').filter(leaks), [])
})
