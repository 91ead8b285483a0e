import { cold, rowsThrough, slow } from './timing.mjs'

const [http, mcp] = [rowsThrough('HTTP'), rowsThrough('MCP')]
export const emptyRequest = 'Floor: `GET /healthz`'
const against = [emptyRequest]

const queries = ['dark night', 'letter father', 'road morning', 'he said that', 'the', 'Why did she leave?']
const search = ({ tool }, _, turn) => tool('search', { query: queries[turn % queries.length] })
const open = ({ api }) => api('')
const check = ({ tool }) => tool('check', {})
const linksOfHero = ({ api, hero }) => api(`/notes/${hero.id}/links`)
const asOf = ({ tool }) => tool('search', { query: 'night', as_of: 'First edition' })

/** What is kept from one call to the next must not be all that is timed, so these follow an edit. */
const afterEdit = { before: ({ tool, nextEdit }) => tool('edit_text', nextEdit()), runs: 10 }

const lookup = (what, expect, about) =>
  mcp(`\`lookup\` ${what}`, expect, ({ tool, hero }) => tool('lookup', { what, note: about && hero.id }), {
    runs: 10,
  })

export const reading = [
  http(emptyRequest, /ok/, ({ server }) => server.request('/healthz'), { warmUps: 50 }),
  http('Open a project, first after a start', /"records"/, open, cold),
  mcp('`search`, first after a start', /\[\[/, search, cold),
  mcp('`search` as of a release, first after a start', /\[\[/, asOf, cold),
  http('A character’s links and mentions, first after a start', /"incoming":\[\{/, linksOfHero, cold),

  http('Open a project', /"records"/, open),
  mcp('`outline`', /Manuscript/, ({ tool }) => tool('outline', {}), { against }),
  mcp('`read`', /Lamp 0/, ({ tool, note }) => tool('read', { note }), { against }),
  mcp('`search`', /\S/, search, { runs: 24, warmUps: 6 }),
  http('Search', /"hits":\[\{/, ({ api }) => api('/search?q=night')),
  lookup('characters', /\[\[/),
  lookup('scenes', /\[\[/),
  lookup('timeline', /\[\[/),
  lookup('relationships', /kin/),
  lookup('threads', /Thread 0/),
  lookup('setups', /Clue 0/),
  lookup('sheet', /\[\[/, true),
  lookup('links', /\[\[/, true),

  mcp('`check`', /scenes are dated/, check, afterEdit),
  http('The continuity report', /"findings"/, ({ api }) => api('/continuity'), afterEdit),
  http('A character’s links and mentions', /"incoming":\[\{/, linksOfHero, afterEdit),
  http('A character’s sheet', /"scene"/, ({ api, hero }) => api(`/notes/${hero.id}/sheet`), afterEdit),
  http('Every unlinked mention', /^\[/, ({ api }) => api('/mentions'), afterEdit),
  mcp('`search` as of a release', /\[\[/, asOf, afterEdit),
  http(
    'The words that a release reveals',
    /\d/,
    ({ api, release }) => api(`/releases/${release}/words`),
    afterEdit,
  ),
  http('Each note’s first mention', /"release"/, ({ api }) => api('/first-mentions'), slow),
  http('Plan a story bible', /\d/, ({ api }) => api('/bible'), slow),
]
