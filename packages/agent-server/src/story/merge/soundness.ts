import { compile, type Story, type StoryRecord } from '@inkwarden/protocol'
import { showValue, spoken } from '../describe.js'
import { changedFields, withChanges } from '../fields.js'
import { ownObjectionTo } from '../validity.js'
import type { Merging } from './merging.js'

/* Fields that each side changed soundly can together make a record that no command would: an event that ends before it starts. */

function spelled(story: Story, record: StoryRecord, fields: readonly string[]): string {
  const values = fields.flatMap((field) => {
    const value = showValue(story, record.type, field, (record as Record<string, unknown>)[field])
    return value ? `${spoken(field)}: ${value}` : []
  })
  return values.join('; ') || '(empty)'
}

/** Has the person choose one side's whole record wherever the two together would be unsound. */
export function settleUnsound(merging: Merging): void {
  const { main, branch } = merging.input
  let { story } = merging
  for (const id of [...merging.changed]) {
    const [record, onMain, onBranch] = [story, main.story, branch.story].map(({ records }) => records.get(id))
    if (!record || !onMain || !onBranch) continue
    const objection = ownObjectionTo(story, record, onMain)
    if (!objection || ownObjectionTo(branch.story, onBranch, onMain)) continue
    if (record.type === 'note') {
      if (onMain.type !== 'note') continue
      const kept = withChanges(record, { location: onMain.location ?? null })
      if (ownObjectionTo(story, kept, onMain) === objection) continue
      merging.set(kept)
      merging.remarks.push(`“${record.title}” keeps the location that main gives it. ${objection}`)
    } else {
      const fields = changedFields(onMain, onBranch).filter((field) => !['order', 'trusted'].includes(field))
      const side = merging.ask(
        onMain,
        'definition',
        spelled(main.story, onMain, fields),
        spelled(branch.story, onBranch, fields),
        ownObjectionTo(story, onBranch, onMain) ? ['main'] : undefined,
      )
      merging.set(side === 'main' ? onMain : onBranch)
    }
    story = merging.story
  }
}

/** Tells of each error in a branching story that neither side has by itself. */
export function remarkOnErrors(merging: Merging): void {
  const { main, branch } = merging.input
  const { story } = merging
  if (story.all('graphScene').length === 0) return
  const errorsIn = (each: Story) => compile(each).findings.filter(({ level }) => level === 'error')
  const errors = errorsIn(story)
  if (errors.length === 0) return
  const known = new Set(
    [main, branch].flatMap((side) => errorsIn(side.story)).map(({ record, rule }) => record + rule),
  )
  for (const { record, rule, message } of errors)
    if (!known.has(record + rule))
      merging.remarks.push(`The two sides together leave an error to correct. ${message}`)
}
