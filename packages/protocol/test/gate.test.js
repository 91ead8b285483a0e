import { Command } from '@inkwarden/protocol'
import { gate, modes, projectRoles, workspaceRoles } from '@inkwarden/protocol/rules'
import test from 'tape'

const roles = [...projectRoles, ...workspaceRoles]
const on = { workspace: true, project: true }
const fresh = { notes: [], manyNotesAllowed: false }
const note = { id: 'aaaaaaaa', title: 'A', locked: false }
const said = (verdict) => (verdict.verdict === 'refuse' ? verdict.code : verdict.verdict)

// What each action comes to on an unlocked note, for someone who may edit.
// prettier-ignore
const table = {
  //                  person     ask           suggest      auto
  'comment.add':     ['apply',   'wrong_mode', 'apply',     'apply'],
  'comment.edit':    ['apply',   'forbidden',  'forbidden', 'forbidden'],
  'comment.remove':  ['apply',   'forbidden',  'forbidden', 'forbidden'],
  'comment.resolve': ['apply',   'forbidden',  'forbidden', 'forbidden'],
  'job.plan':        ['apply',   'wrong_mode', 'apply',     'apply'],
  'note.canon':      ['apply',   'wrong_mode', 'ask',       'ask'],
  'note.create':     ['apply',   'wrong_mode', 'ask',       'apply'],
  'note.lock':       ['manager', 'forbidden',  'forbidden', 'forbidden'],
  'note.move':       ['apply',   'wrong_mode', 'ask',       'apply'],
  'note.release':    ['apply',   'wrong_mode', 'ask',       'apply'],
  'note.restore':    ['apply',   'forbidden',  'forbidden', 'forbidden'],
  'note.trash':      ['apply',   'wrong_mode', 'ask',       'ask'],
  'note.update':     ['apply',   'wrong_mode', 'ask',       'apply'],
  'note.vouch':      ['apply',   'forbidden',  'forbidden', 'forbidden'],
  'record.create':   ['apply',   'wrong_mode', 'ask',       'apply'],
  'record.remove':   ['apply',   'wrong_mode', 'ask',       'apply'],
  'record.update':   ['apply',   'wrong_mode', 'ask',       'apply'],
  'scene.move':      ['apply',   'wrong_mode', 'ask',       'apply'],
  'scene.place':     ['apply',   'forbidden',  'forbidden', 'forbidden'],
  'scene.write':     ['apply',   'wrong_mode', 'ask',       'apply'],
  'text.edit':       ['apply',   'wrong_mode', 'suggest',   'apply'],
  'text.link':       ['apply',   'wrong_mode', 'ask',       'apply'],
  'text.move':       ['apply',   'wrong_mode', 'ask',       'apply'],
  'text.offer':      ['apply',   'forbidden',  'forbidden', 'forbidden'],
  'text.replaceAll': ['apply',   'wrong_mode', 'suggest',   'apply'],
  'text.resolve':    ['apply',   'forbidden',  'forbidden', 'forbidden'],
  'text.restore':    ['apply',   'forbidden',  'forbidden', 'forbidden'],
  'branch.merge':    ['apply',   'forbidden',  'forbidden', 'forbidden'],
  'text.type':       ['apply',   'forbidden',  'forbidden', 'forbidden'],
  'text.write':      ['apply',   'wrong_mode', 'suggest',   'apply'],
  'trash.empty':     ['apply',   'forbidden',  'forbidden', 'forbidden'],
}

function expected({ role, mode, locked, action, switches }) {
  const comments = action.startsWith('comment.')
  if (role === 'viewer' || (role === 'commenter' && (mode || !comments))) return 'forbidden'
  if ((mode || action === 'text.offer' || action === 'job.plan') && !(switches.workspace && switches.project))
    return 'ai_off'
  const cell = table[action][[undefined, ...modes].indexOf(mode)]
  if (cell === 'manager') return role === 'admin' || role === 'owner' ? 'apply' : 'forbidden'
  if (action.startsWith('scene.') && !switches.branching && cell !== 'wrong_mode') return 'forbidden'
  const frozen = locked && !comments && action !== 'note.vouch'
  return frozen && ['apply', 'suggest', 'ask'].includes(cell) ? 'locked' : cell
}

test('the table has a row for every command', (t) => {
  const actions = [...Command.options.map((option) => option.shape.type.value), 'text.type', 'branch.merge']
  t.deepEqual(Object.keys(table).sort(), actions.sort())
  t.end()
})

test('role × mode × lock × switches × command', (t) => {
  const allSwitches = [true, false].flatMap((workspace) =>
    [true, false].flatMap((project) => [true, false].map((branching) => ({ workspace, project, branching }))),
  )
  for (const action of Object.keys(table)) {
    const cases = roles.flatMap((role) =>
      [undefined, ...modes].flatMap((mode) =>
        [false, true].flatMap((locked) =>
          allSwitches.map((switches) => ({ role, mode, locked, switches, action })),
        ),
      ),
    )
    const wrong = cases.filter((each) => {
      const actor = {
        role: each.role,
        switches: each.switches,
        run: each.mode && { ...fresh, mode: each.mode },
      }
      return said(gate(actor, action, { ...note, locked: each.locked })) !== expected(each)
    })
    t.deepEqual(wrong, [], `${action}: ${cases.length} cases`)
  }
  t.end()
})

const agent = (mode, run) => ({ role: 'owner', switches: on, run: { ...fresh, mode, ...run } })

test('no ancestor of a locked note can be trashed, though it can be moved', (t) => {
  const folder = { ...note, lockedInside: 'B' }
  t.equal(said(gate({ role: 'owner', switches: on }, 'note.trash', folder)), 'locked')
  t.equal(said(gate(agent('auto'), 'note.trash', folder)), 'locked')
  t.equal(said(gate(agent('auto'), 'note.move', folder)), 'apply')
  t.end()
})

test('the brief always asks', (t) => {
  for (const mode of ['suggest', 'auto']) {
    for (const action of ['text.edit', 'text.write', 'note.create', 'note.update', 'note.move']) {
      t.equal(gate(agent(mode), action, { ...note, brief: true }).rule, 'brief', `${mode} ${action}`)
    }
  }
  t.end()
})

test('in Auto a sixth note asks, once', (t) => {
  const notes = ['1', '2', '3', '4', '5']
  t.equal(said(gate(agent('auto', { notes: notes.slice(1) }), 'text.edit', note)), 'apply')
  t.equal(gate(agent('auto', { notes }), 'text.edit', note).rule, 'many-notes')
  t.equal(said(gate(agent('auto', { notes }), 'text.edit', { ...note, id: '3' })), 'apply')
  t.equal(said(gate(agent('auto', { notes, manyNotesAllowed: true }), 'text.edit', note)), 'apply')
  t.equal(said(gate(agent('suggest', { notes }), 'text.edit', note)), 'suggest')
  t.end()
})

test('on a branch nothing asks, and locks still bind', (t) => {
  t.equal(said(gate(agent('suggest'), 'note.trash', { ...note, onBranch: true })), 'apply')
  t.equal(said(gate(agent('auto'), 'text.edit', { ...note, onBranch: true, locked: true })), 'locked')
  t.end()
})

test('removing a record asks if others depend on it, and records do not count as notes', (t) => {
  const record = { ...note, record: true }
  const notes = ['1', '2', '3', '4', '5']
  t.equal(said(gate(agent('auto', { notes }), 'record.remove', record)), 'apply')
  t.equal(said(gate(agent('auto'), 'record.remove', { ...record, hasDependants: true })), 'ask')
  t.end()
})

test('a wary Auto run is gated as Suggest', (t) => {
  for (const action of Object.keys(table))
    t.equal(
      said(gate(agent('auto', { wary: true }), action, note)),
      said(gate(agent('suggest'), action, note)),
      action,
    )
  t.end()
})

test('only its author edits a comment, and an editor can also remove it', (t) => {
  const verdicts = (role) =>
    ['edit', 'remove', 'resolve'].map((verb) =>
      said(gate({ role, switches: on }, `comment.${verb}`, { ...note, othersWords: true })),
    )
  t.deepEqual(verdicts('commenter'), ['forbidden', 'forbidden', 'apply'])
  t.deepEqual(verdicts('editor'), ['forbidden', 'apply', 'apply'])
  t.end()
})

test('a job’s step changes without asking, suggests on existing text, and may not trash', (t) => {
  const step = (mode, action, run) => said(gate(agent(mode, { step: { created: [] }, ...run }), action, note))
  t.deepEqual(
    ['note.create', 'text.edit', 'note.trash', 'note.canon', 'job.plan'].map((action) =>
      step('suggest', action),
    ),
    ['apply', 'suggest', 'declined', 'declined', 'declined'],
  )
  t.equal(step('suggest', 'text.edit', { step: { created: [note.id] } }), 'apply')
  t.equal(
    said(gate(agent('suggest', { step: { created: [] } }), 'record.update', { ...note, overwrites: true })),
    'ask',
  )
  t.equal(step('auto', 'text.edit', { notes: ['1', '2', '3', '4', '5'] }), 'apply')
  t.deepEqual(
    ['note.create', 'text.edit'].map((action) => step('auto', action, { wary: true })),
    ['ask', 'suggest'],
  )
  t.end()
})
