import { randomUUID } from 'node:crypto'
import { newId } from '@inkwarden/protocol'
import { picture } from '../support/picture.js'

const managers = ['admin', 'owner']
const members = ['member', ...managers]
const editors = ['editor', ...members]
const commenters = ['commenter', ...editors]
const readers = ['viewer', ...commenters]
const people = ['stranger', ...readers]
const anyone = ['signed out', ...people]
/** The stranger has AI on in a project of their own. */
const withAi = ['stranger', ...editors]
/** The chats, runs, cards, job and connection are the editor's, and private even from the owner. */
const holder = ['editor']

export const callers = [...anyone, 'token', 'run token']

const project = '/api/projects/:project'
const note = `${project}/notes/:note`
const inline = { action: 'continue' }

function pictureForm() {
  const form = new FormData()
  form.set('prompt', 'A face')
  form.set('file', new Blob([picture(3)]))
  return form
}

/**
 * Who may call each route of the API, in an order in which one row does not spoil the next. Everyone else is refused.
 *
 * `body` and `query` may be functions of the ids. `uses` names what a call uses up, and `or` the error that someone
 * who is let in may get. `branch` adds a row with `?branch=`. `ignores` lists the ids that the route never looks up.
 */
export function apiRows({ url, consent }) {
  const model = { provider: 'ollama', baseUrl: url, model: 'none' }
  const command = (who, make, more) => [
    `POST ${project}/commands`,
    who,
    { body: (ids) => ({ commands: [make(ids)] }), ...more },
  ]
  const said = { message: 'Hello' }
  const rows = [
    ['GET /api/session', anyone],
    ['POST /api/session', anyone, { or: 'bad_request' }],
    ['POST /api/setup', anyone, { or: 'conflict' }],
    ['GET /api/invitations/:code', anyone, { opens: true }],
    ['PATCH /api/account', people, { body: { name: 'Renamed' } }],
    ['PUT /api/account/password', people, { or: 'bad_request' }],
    ['GET /api/account/sessions', people],
    ['DELETE /api/account/sessions', people, { or: 'bad_request' }],

    ['GET /api/workspaces/:workspace', members],
    ['PATCH /api/workspaces/:workspace', managers, { body: { aiEnabled: true } }],
    ['PUT /api/workspaces/:workspace/members/:person', managers, { body: { role: 'admin' } }],
    ['DELETE /api/workspaces/:workspace/members/:person', managers, { uses: 'person' }],
    ['POST /api/workspaces/:workspace/projects', members, { body: { title: 'New' } }],
    ['POST /api/workspaces/:workspace/samples/branching', members],
    ['POST /api/workspaces/:workspace/imports/preview', members, { or: 'bad_request' }],
    ['POST /api/workspaces/:workspace/imports', members, { query: { own: true }, or: 'bad_request' }],

    [`PATCH ${project}`, managers, { body: { aiEnabled: true } }],
    [`DELETE ${project}`, managers, { uses: 'project' }],
    [`GET ${project}/people`, readers],
    [`PUT ${project}/people/:person`, managers, { body: { role: 'member' } }],
    [`DELETE ${project}/people/:person`, managers, { uses: 'person' }],
    [`GET ${project}/invitations`, managers],
    [`POST ${project}/invitations`, managers, { body: { role: 'admin' } }],
    [`DELETE ${project}/invitations/:invitation`, managers, { uses: 'invitation' }],

    ...[
      project,
      `${project}/changes`,
      `${project}/continuity`,
      `${project}/mentions`,
      `${project}/first-mentions`,
      `${project}/releases/:release/words`,
      `${project}/versions/:version`,
      `${project}/assets/:asset`,
      `${project}/export/summary`,
      `${note}/links`,
      `${note}/sheet`,
      `${note}/versions`,
    ].map((path) => [`GET ${path}`, readers, { branch: true }]),
    [`GET ${project}/continuity`, readers, { query: ({ release }) => ({ asOf: release }) }],
    [`GET ${project}/search`, readers, { query: { q: 'ferry' }, branch: true }],
    [`GET ${project}/export`, readers, { query: { format: 'md' }, branch: true }],
    [
      `POST ${project}/replace/preview`,
      readers,
      { body: ({ note }) => ({ find: 'man', replace: 'x', within: note }), branch: true },
    ],

    command(commenters, ({ note }) => ({ type: 'comment.add', note, comment: newId(), text: 'Why?' }), {
      branch: true,
    }),
    command(commenters, ({ comment }) => ({ type: 'comment.resolve', comment, resolved: true })),
    command(editors, ({ note, asset, release }) => ({
      type: 'note.update',
      note,
      fields: { image: asset, release },
    })),
    command(editors, ({ note, version }) => ({ type: 'text.restore', note, version })),
    command(managers, ({ note }) => ({ type: 'note.lock', note, locked: false })),
    [`POST ${note}/versions`, editors, { body: { title: 'Kept' }, branch: true }],
    [`DELETE ${project}/versions/:version`, editors, { uses: 'version' }],
    [`POST ${project}/assets`, editors, { body: picture(2), branch: true }],
    [`PUT ${note}/image`, editors, { body: picture(2), branch: true }],

    [`GET ${project}/branches`, editors],
    [`POST ${project}/branches/:branch/review`, editors],
    [
      `POST ${project}/branches/:branch/rewind`,
      editors,
      { uses: 'branch', body: ({ checkpoint }) => ({ checkpoint }) },
    ],
    [`POST ${project}/branches/:branch/merge`, editors, { uses: 'branch' }],
    [`DELETE ${project}/branches/:branch`, editors, { uses: 'branch' }],

    ['PUT /api/model', withAi, { body: model }],
    ['PUT /api/image-model', withAi, { body: model }],
    ...['model', 'model/usage', 'image-model'].flatMap((path) => [
      [`GET /api/${path}`, withAi],
      [`GET /api/${path}`, editors, { query: ({ project }) => ({ project }) }],
    ]),
    ['GET /api/model/caller', withAi, { query: { url } }],
    ...['list', 'guidance', 'test'].map((path) => [`POST /api/model/${path}`, withAi, { or: 'bad_request' }]),
    [`POST ${note}/inline`, editors, { body: inline, branch: true }],
    [`POST ${note}/inline/draft`, editors, { body: { request: inline, text: 'More.' }, branch: true }],
    [`POST ${note}/image-prompt`, editors, { branch: true }],
    [`POST ${note}/image-prompt/draft`, editors, { body: { text: 'A face' }, ignores: ['note'] }],
    [`POST ${note}/tries`, editors, { body: { prompt: 'A face' }, branch: true }],
    // A picture for a note that is not there goes to the library.
    [
      `PUT ${note}/tries/:call`,
      editors,
      { params: { call: randomUUID() }, body: pictureForm(), ignores: ['note'] },
    ],

    [`GET ${project}/chats`, editors],
    [`POST ${project}/runs`, editors, { body: ({ note }) => ({ ...said, mentions: [note] }) }],
    [`POST ${project}/runs`, editors, { body: ({ note }) => ({ ...said, openNote: note }) }],
    [`POST ${project}/runs`, editors, { body: ({ release }) => ({ ...said, horizon: release }) }],
    ...['/api/chats/:chat', '/api/chats/:chat/exposure', '/api/runs/:run', '/api/runs/:run/sent'].map(
      (path) => [`GET ${path}`, holder],
    ),
    ['POST /api/cards/:card/answer', holder, { body: { allow: [true] } }],
    ...['undo', 'redo'].map((act) => [`POST /api/cards/:card/${act}`, holder]),
    ...['resume', 'interrupt', 'stop', 'undo', 'redo'].map((act) => [`POST /api/runs/:run/${act}`, holder]),
    [`POST ${project}/runs`, holder, { body: ({ chat }) => ({ ...said, chatId: chat }) }],
    ['DELETE /api/chats/:chat', holder, { or: 'run_active' }],

    [`GET ${project}/jobs`, editors],
    [`GET ${project}/bible`, editors],
    [`POST ${project}/bible`, editors, { or: 'conflict' }],
    [`POST ${project}/desks`, editors, { body: said }],
    // A long job is private. A desk session is the project's, but runs on its person's model.
    ...[
      ['job', holder],
      ['desk', editors],
    ].flatMap(([kind, watchers]) => {
      const params = (ids) => ({ job: ids[kind] })
      return [
        ['GET /api/jobs/:job', watchers],
        ['GET /api/jobs/:job/cards', watchers, { query: ({ step }) => ({ step }), ignores: ['step'] }],
        ['GET /api/jobs/:job/estimate', watchers, { or: 'bad_request' }],
        ['POST /api/jobs/:job/next', watchers],
        ['POST /api/jobs/:job/start', holder],
        ['POST /api/jobs/:job/messages', holder, { body: said, or: 'bad_request' }],
        ['POST /api/jobs/:job/pause', watchers],
        ['POST /api/jobs/:job/stop', watchers],
        ['POST /api/jobs/:job/undo', watchers, { or: 'bad_request' }],
        ['POST /api/jobs/:job/redo', watchers, { or: 'bad_request' }],
        ['DELETE /api/jobs/:job', holder],
      ].map(([route, who, more]) => [route, who, { params, ...more }])
    }),
    ['DELETE /api/model', withAi],
    ['DELETE /api/image-model', withAi],

    ['GET /api/connections', people],
    ['POST /api/connections', editors, { body: ({ project }) => ({ name: 'New', projectIds: [project] }) }],
    ['GET /api/consent', people, { query: { request: consent } }],
    [
      'POST /api/consent',
      editors,
      { body: ({ project }) => ({ request: consent, allow: { projectIds: [project] } }) },
    ],
    ['GET /api/consent/form', people, { query: { request: consent } }],
    [
      'POST /api/consent/form',
      editors,
      {
        query: { request: consent },
        body: ({ project }) => new URLSearchParams({ answer: 'allow', project }),
      },
    ],
    [`GET ${project}/inbox`, editors],
    [`GET ${project}/inbox/count`, editors],
    [`POST ${project}/connections/:connection/reset`, holder],
    ['DELETE /api/connections/:connection', holder],

    // These two change who the callers are.
    ['POST /api/invitations/:code', people, { uses: 'invitation', opens: true }],
    ['DELETE /api/session', anyone],
  ]
  return rows.flatMap(([route, who, { branch, ...more } = {}]) => {
    const row = { route, who, ...more }
    const query = (ids) => ({ ...more.query, branch: ids.branch })
    return branch ? [row, { ...row, who: who.filter((each) => editors.includes(each)), query }] : [row]
  })
}

/** The routes that take no session: a path to try, and the status for all but a token, for a token and for a run token. */
export const otherRoutes = {
  'GET /healthz': ['/healthz', 200],
  'GET /setup/:code': ['/setup/a-guess', 302],
  'GET /.well-known/oauth-protected-resource{/*resource}': ['/.well-known/oauth-protected-resource', 200],
  'GET /.well-known/oauth-authorization-server{/*prefix}': ['/.well-known/oauth-authorization-server', 200],
  'GET /.well-known/openid-configuration': ['/.well-known/openid-configuration', 404],
  'GET /mcp/keys': ['/mcp/keys', 200],
  'GET /metrics': ['/metrics', 401],
  'ALL /mcp/authorize/': ['/mcp/authorize', 400],
  'POST /mcp/token/': ['/mcp/token', 400],
  'POST /mcp/revoke/': ['/mcp/revoke', 400],
  'POST /mcp/register/': ['/mcp/register', 400],
  'ALL /mcp': ['/mcp', 401, 405, 405],
  'POST /mcp': ['/mcp', 401, 406, 406],
  'POST /transcript': ['/transcript', 401, 403, 400],
  'ALL /api/consent/form': ['/api/consent/form'],
}

/** Arguments that work in a tenant's project, again and again, for every tool. */
export const toolArguments = {
  outline: { note: 'Arrival' },
  search: { query: 'ferry' },
  read: { note: 'Tom' },
  lookup: { what: 'sheet', note: 'Tom' },
  check: { note: 'Tom' },
  read_graph: { what: 'graph', chapter: 'Arrival' },
  edit_text: { note: 'Arrival', find: 'mends', replace: 'often mends' },
  write_text: { note: 'Mara', text: 'More.' },
  comment: { note: 'Mara', text: 'Why?' },
  replace_all: { find: 'often', replace: 'very nearly always', within: 'Arrival' },
  move_text: { note: 'Tom', to: 'Story brief' },
  create_note: { title: 'Fog', kind: 'scene', parent: 'Arrival' },
  update_note: { note: 'Tom', synopsis: 'A man.' },
  move_note: { note: 'Tom', after: 'Mara' },
  trash_note: { note: 'Tom' },
  set_canon: { note: 'Tom', canon: 'canon' },
  set_relationship: { note: 'Tom', other: 'Mara', label: 'friend' },
  set_knowledge: { character: 'Tom', secret: 'Mara' },
  set_event: { title: 'Flood', start: '1889', note: 'Arrival' },
  set_thread: { name: 'Tide', resolved_in: 'Arrival' },
  set_setup: { name: 'Key', planted_in: 'Arrival' },
  set_release: { title: 'Two', ships: 'Arrival' },
  set_canvas: { canvas: 'Board', card: 'An idea' },
  plan_job: { title: 'Weather', steps: ['Rain'] },
  write_scene: { scene: 'Quay', chapter: 'Arrival' },
  set_variable: { name: 'wet', kind: 'boolean', chapter: 'Arrival' },
  batch: { calls: [{ tool: 'comment', arguments: { note: 'Mara', text: 'So.' } }] },
  wait_for_approval: { seconds: 0 },
}
