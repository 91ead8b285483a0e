import fc from 'fast-check'
import test from 'tape'
import {
  activeTab,
  chatTab,
  emptyLayout,
  tabsOf,
  withoutTab,
  withTab,
} from '../../app/src/lib/project/layout.ts'

const opened = (...steps) => steps.reduce((layout, [tab, where]) => withTab(layout, tab, where), emptyLayout)
const sides = ({ groups }) => groups.map(({ tabs }) => tabs)

test('whatever is opened and closed, each thing has one tab and no side is empty', (t) => {
  const step = fc.tuple(
    fc.constantFrom('note:a', 'note:b', 'note:c', 'view:plot', chatTab),
    fc.constantFrom('here', 'tab', 'split', 'close'),
  )
  const holds = (steps) => {
    let layout = emptyLayout
    return steps.every(([tab, where]) => {
      const before = tabsOf(layout)
      layout = where === 'close' ? withoutTab(layout, tab) : withTab(layout, tab, where)
      const after = tabsOf(layout)
      const lost = before.filter((each) => each !== tab && !after.includes(each))
      return (
        new Set(after).size === after.length &&
        layout.groups.length <= 2 &&
        layout.groups.every(({ tabs, active }) => tabs.includes(active)) &&
        (where === 'close' ? !after.includes(tab) : activeTab(layout) === tab) &&
        after.length > 0 === (activeTab(layout) !== undefined) &&
        lost.length <= (where === 'here' ? 1 : 0) &&
        !lost.includes(chatTab)
      )
    })
  }
  t.doesNotThrow(() =>
    fc.assert(fc.property(fc.array(step, { maxLength: 30 }), holds), { seed: 1, numRuns: 500 }),
  )
  t.end()
})

test('what is opened from the chat’s pane goes beside it', (t) => {
  t.deepEqual(sides(opened(['note:a', 'here'], [chatTab, 'split'], ['note:b', 'here'])), [
    ['note:b'],
    [chatTab],
  ])
  t.deepEqual(sides(opened([chatTab, 'here'], ['note:b', 'here'])), [[chatTab], ['note:b']])
  t.end()
})
