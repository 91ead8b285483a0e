import test from 'tape'
import { diagnosisOf } from '#src/diagnose-connection.js'

const agents = {
  chrome: 'Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 Chrome/150.0 Safari/537.36',
  edge: 'Mozilla/5.0 (Windows NT 10.0) AppleWebKit/537.36 Chrome/150.0 Safari/537.36 Edg/150.0',
  safari: 'Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/605.1.15 Version/26.0 Safari/605.1.15',
  firefox: 'Mozilla/5.0 (X11; Linux x86_64; rv:151.0) Gecko/20100101 Firefox/151.0',
}
const origin = 'https://write.example'
const here = 'http://localhost:11434'
const nearby = 'http://192.168.1.5:11434'

const diagnose = (baseUrl, browser, evidence, provider = 'ollama') =>
  diagnosisOf({ provider, baseUrl }, { origin, listening: false, userAgent: agents[browser], ...evidence })

test('each body of evidence has its cause', (t) => {
  const cases = [
    ['model_origin_refused', here, 'chrome', { listening: true, permission: 'granted' }],
    ['model_origin_refused', here, 'chrome', { listening: true, permission: 'denied' }],
    ['model_permission_denied', here, 'chrome', { permission: 'denied' }],
    ['model_permission_denied', nearby, 'chrome', { permission: 'denied' }],
    ['model_unreachable', here, 'chrome', { permission: 'granted' }],
    ['model_unreachable', nearby, 'chrome', { permission: 'granted', lanException: true }],
    ['model_unreachable', here, 'firefox', {}],
    ['model_unreachable', 'https://study.local', 'safari', {}],
    ['model_unreachable', here, 'safari', { origin: 'http://localhost:4000' }],
    ['model_mixed_content', here, 'safari', {}],
    ['model_mixed_content', nearby, 'chrome', { permission: 'prompt' }],
    ['model_blocked_by_csp', here, 'chrome', { forbidden: true }],
    ['model_mixed_content', nearby, 'firefox', { permission: 'prompt' }],
  ]
  for (const [code, address, browser, evidence] of cases) {
    t.equal(
      diagnose(address, browser, evidence).code,
      code,
      `${browser}, ${address}, ${JSON.stringify(evidence)}`,
    )
  }
  t.end()
})

test('the command suits the server and the system', (t) => {
  const refused = (browser, provider) => diagnose(here, browser, { listening: true }, provider).command
  t.equal(refused('chrome'), 'OLLAMA_ORIGINS="https://write.example" ollama serve')
  t.equal(refused('edge'), 'setx OLLAMA_ORIGINS "https://write.example"')
  t.equal(refused('safari'), 'launchctl setenv OLLAMA_ORIGINS "https://write.example"')
  t.equal(refused('chrome', 'compatible'), 'lms server start --cors')
  t.equal(diagnose(here, 'chrome', {}).command, 'ollama serve')
  t.match(diagnose(nearby, 'chrome', { lanException: true }).remedy, /OLLAMA_HOST=0\.0\.0\.0/)
  t.end()
})

test('a prompt that may have been dismissed is mentioned, and a page that cannot ask is told so', (t) => {
  t.match(diagnose(here, 'chrome', { permission: 'prompt' }).remedy, /^If your browser asked/)
  t.match(
    diagnose(here, 'chrome', { permission: 'denied', origin: 'http://write.example' }).remedy,
    /over https/,
  )
  t.end()
})
