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
  //               person     ask           suggest      auto
  'text.edit':    ['apply',   'wrong_mode', 'suggest',   'apply'],
  'text.write':   ['apply',   'wrong_mode', 'suggest',   'apply'],
  'note.create':  ['apply',   'wrong_mode', 'ask',       'apply'],
  'note.update':  ['apply',   'wrong_mode', 'ask',       'apply'],
  'note.move':    ['apply',   'wrong_mode', 'ask',       'apply'],
  'note.trash':   ['apply',   'wrong_mode', 'ask',       'ask'],
  'note.restore': ['apply',   'forbidden',  'forbidden', 'forbidden'],
  'note.vouch':   ['apply',   'forbidden',  'forbidden', 'forbidden'],
  'note.lock':    ['manager', 'forbidden',  'forbidden', 'forbidden'],
  'text.resolve': ['apply',   'forbidden',  'forbidden', 'forbidden'],
  'text.restore': ['apply',   'forbidden',  'forbidden', 'forbidden'],
  'text.type':    ['apply',   'forbidden',  'forbidden', 'forbidden'],
}

function expected({ role, mode, locked, action, switches }) {
  if (role === 'viewer' || role === 'commenter') return 'forbidden'
  if (mode && !(switches.workspace && switches.project)) return 'ai_off'
  const cell = table[action][[undefined, ...modes].indexOf(mode)]
  if (cell === 'manager') return role === 'admin' || role === 'owner' ? 'apply' : 'forbidden'
  return locked && ['apply', 'suggest', 'ask'].includes(cell) ? 'locked' : cell
}

test('the table has a row for every command', (t) => {
  const actions = [...Command.options.map((option) => option.shape.type.value), 'text.type']
  t.deepEqual(Object.keys(table).sort(), actions.sort())
  t.end()
})

test('role × mode × lock × switches × command', (t) => {
  const allSwitches = [true, false].flatMap((workspace) =>
    [true, false].map((project) => ({ workspace, project })),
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
