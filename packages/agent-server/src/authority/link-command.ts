import type { Command, Story } from '@inkwarden/protocol'
import type { Draft } from '../ledger/draft.js'
import type { Effect } from '../ledger/effects.js'
import { counted } from '../story/counted.js'
import { labelOf } from '../story/describe.js'
import { mentionsOf } from '../story/links-mentions.js'
import { namesIn } from '../story/links-names.js'
import { linkMentions, readView, unlinked, type Mentions } from '../text/index.js'
import { executed, type Handler } from './handler.js'
import { linksOf, withMentions } from './links.js'
import { noteTarget, wholeProject } from './targets.js'

type Link = Extract<Command, { type: 'text.link' }>

/** A name that could mean several notes is linked only where someone has pointed at it. */
function matcherFor(story: Story, { target, block }: Link): Mentions {
  const names = namesIn(story)
  return (text, id) =>
    block !== undefined && id !== block
      ? []
      : names
          .find(text)
          .filter(({ targets }) => targets.includes(target) && (block !== undefined || targets.length === 1))
}

/** The notes that name the target beyond doubt, by whether they are locked. */
async function mentioning(draft: Draft, { target }: Link): Promise<{ open: string[]; locked: string[] }> {
  const ids = mentionsOf(await linksOf(draft).then(withMentions), target).flatMap(({ from, certain }) =>
    certain > 0 ? from : [],
  )
  const isLocked = (id: string): boolean => draft.story.note(id).locked
  return { open: ids.filter((id) => !isLocked(id)), locked: ids.filter(isLocked) }
}

export const linkText: Handler<Link> = {
  target: (story, { note }) => (note === undefined ? wholeProject : noteTarget(story.note(note))),
  others: async (draft, command) =>
    command.note === undefined
      ? (await mentioning(draft, command)).open.map((id) => noteTarget(draft.story.note(id)))
      : [],

  async execute({ draft, stamp }, command) {
    const { story } = draft
    const target = story.note(command.target)
    const { open, locked } =
      command.note === undefined ? await mentioning(draft, command) : { open: [command.note], locked: [] }
    const mentions = matcherFor(story, command)
    const effects: Effect[] = []
    let count = 0
    for (const id of open) {
      const doc = await draft.text(id)
      count += unlinked(readView(doc, 'proposed'), mentions).length
      const change = linkMentions(doc, mentions, target.id, stamp)
      if (change) effects.push({ kind: 'text', id, change })
    }
    const where = open.length === 1 ? `“${labelOf(story, open[0])}”` : counted(open.length, 'note')
    const summary = `Link ${counted(count, 'mention')} of “${target.title}” in ${where}`
    const impact = locked.length > 0 ? [`${counted(locked.length, 'locked note')} skipped`] : undefined
    return executed({ summary, impact }, effects)
  },
}
