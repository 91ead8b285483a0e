import { describeCoverage, type Note } from '@inkwarden/protocol'
import type { GuideOrder, GuideQuestion } from '@inkwarden/protocol/run'
import { linksOf } from '../../authority/links.js'
import { checkStory } from '../../story/continuity.js'
import { comments, knowledge, notesOf } from '../../tools/lookup/cast.js'
import { sheet } from '../../tools/lookup/links.js'
import { link, provenanceOf, type Line, type Listing } from '../../tools/lookup/listing.js'
import { releases, setups, threads, timeline } from '../../tools/lookup/plot.js'
import { isManuscript, sceneKinds, type Asked } from './asked.js'
import { secretIn } from './cast-forms.js'
import { evidenceFor } from './finding/evidence.js'
import type { Facts } from './finding/facts.js'
import { unprefaced } from './mood.js'
import { termsOf } from './passages.js'
import { listed, prompts } from './prompts.js'

const mostListed = 40

interface Shown {
  source: Pick<Facts, 'note' | 'provenance'>
  text: string
}

const linesOf = async (
  { reading, story }: Asked,
  listing: Listing,
  note?: Note,
  scene?: Note,
): Promise<Line[]> => listing({ reading, story, note, scene })

function bulleted(lines: readonly string[]): string {
  const shown = lines.slice(0, mostListed).map((line) => line.replace(/^( *)(?:\d+\. )?/, '$1- '))
  return shown.join('\n') + (lines.length > mostListed ? `\n\nAnd ${lines.length - mostListed} more.` : '')
}

function listOf({ marker, story }: Asked, heading: string, lines: readonly Line[]): Promise<string> {
  const shown = `${heading}\n\n${bulleted(lines.map(({ text }) => text.replace(/^#\w+ in/, 'In')))}`
  return marker.mark(shown.trim(), provenanceOf(story, lines.slice(0, mostListed)))
}

async function findings(asked: Asked): Promise<string> {
  const notes = asked.meant
  const about = notes.length > 0 ? new Set(asked.withInner(notes).map(({ id }) => id)) : undefined
  const { findings: found, coverage } = checkStory(await linksOf(asked.reading), about)
  const where = notes.map(({ id }) => link(asked.story, id)).join(', ') || 'the project'
  const covered = coverage.filter(({ total }) => total > 0).map(describeCoverage)
  const parts = [
    `The continuity check finds ${found.length > 0 ? 'this' : 'nothing'} for ${where}${found.length > 0 ? ':' : '.'}`,
    bulleted(found.map(({ message }) => message)),
    `It checks fields and links, not the prose${covered.length > 0 ? `: ${covered.join('; ')}` : ''}.`,
  ]
  return asked.marker.mark(parts.filter(Boolean).join('\n\n'), {
    sources: found.flatMap(({ records }) => records),
    named: [...notes.map(({ id }) => id), ...found.flatMap((each) => each.notes)],
  })
}

async function whoKnows(asked: Asked): Promise<string | undefined> {
  const { story, order } = asked
  if (/^(?:how|why)\b/i.test(order)) return undefined
  const secret = secretIn(asked)
  const scene = asked.after('by|of|at|in|as of|after', ...sceneKinds)
  const earlier = asked.after('before|start of|beginning of', ...sceneKinds)
  const upTo = earlier
    ? story.scenes.findLast(({ id }) => story.position(id) < story.position(earlier.id))
    : scene
  const character = asked.after('does|did|has|had|is|do', 'character')
  const general =
    /^wh\w+(?: secrets)? (?:\w+ ){0,4}knows?(?: what)?(?: (?:by|at|as of|before|so far)\b|\W*$)/i.test(order)
  if ((!secret && !general) || (earlier && !upTo)) return undefined
  const all = await linesOf(asked, knowledge, secret ?? character, upTo)
  if (all.length === 0) return undefined
  const lines = all.filter(({ about }) =>
    about.some((record) => !character || (record.type === 'knowledge' && record.character === character.id)),
  )
  const when = upTo ? ` by the end of ${link(story, upTo.id)}` : ''
  if (lines.length > 0 || !character || !secret) return listOf(asked, `As recorded${when}:`, lines)
  const none = `${link(story, character.id)} is not recorded as knowing that${when}. These are:`
  return listOf(asked, none, all)
}

const unfinished =
  /\b(?:open|unresolved|unpaid|outstanding|loose|dangling|left|still|not|never|yet)\b|n['’]t\b/i

const kindsListed = {
  characters: 'character',
  locations: 'location',
  factions: 'faction',
  props: 'prop',
} as const

/** In “continuity check: how old is Tom?” the question is the point. */
const unlabelled = (request: string): string =>
  /^[^:?]{0,40}: ((?:\w+ )?(?:wh\w+|how) (?!.*\b(?:wrong|find|found|fix|problems?)\b).+)/i.exec(
    request,
  )?.[1] ?? request

/** What the records answer outright. A weak model would only garble the list. */
async function fromRecords(asked: Asked): Promise<string | undefined> {
  const { order, story } = asked
  const words = asked.without()
  const [note] = asked.meant
  if (
    / (?:continuity|contradict|inconsisten|consistent|plot ?holes?|slips |two places|(?:timeline|dates?|ages?) (?:error|problem|clash|mistake|add up)|(?:wrong|problems?|errors?|mistakes?) (?:with|in) (?:the |my )?(?:timeline|dates|ages))/.test(
      asked.without(undefined, unlabelled(asked.message)),
    )
  )
    return findings(asked)
  if (/ (?:knows?|knew|aware|(?:find|work)s? out|found out|learns?|learnt|learned) /.test(words)) {
    const known = await whoKnows(asked)
    if (known) return known
  }
  const character = asked.all('character').at(0)
  if (
    character &&
    /^(?:in )?(?:which|what|list(?: the)?) scenes\b/i.test(order) &&
    termsOf(words).every((term) => /^(?:scene|list|appear|present)$/.test(term.words))
  ) {
    const present = (await linesOf(asked, sheet, character)).filter(
      ({ text }) => !text.includes('not present'),
    )
    const scenes = present.map(({ about: [scene] }) => ({
      text: link(story, scene?.id ?? ''),
      about: scene ? [scene] : [],
    }))
    if (scenes.length > 0)
      return listOf(asked, `By links and viewpoints, ${link(story, character.id)} is in:`, scenes)
  }
  const onlyOpen = unfinished.test(order)
  const list = async (
    what: string,
    listing: Listing,
    keep?: (line: Line) => boolean,
  ): Promise<string | undefined> => {
    const all = await linesOf(asked, listing, note && isManuscript(note) ? note : undefined)
    if (all.length === 0) return undefined
    const lines = onlyOpen && keep ? all.filter(keep) : all
    const heading = onlyOpen && keep ? `${what} that are still open` : `${what} recorded`
    return lines.length > 0 ? listOf(asked, `The ${heading}:`, lines) : `There are no ${heading}.`
  }
  if (/ releases /.test(words) && story.releases.length > 0) return list('releases', releases)
  if (/ (?:set ?ups?|foreshadow\w*|pay ?offs?|(?:paid|pays?) off|loose ends|planted) /.test(words))
    return list('setups', setups, ({ about: [setup] }) => setup?.type === 'setup' && setup.state === 'open')
  if (/ (?:threads|subplots|plot ?lines|(?:plot|the \w+(?: \w+)?) thread) /.test(words))
    return list('threads', threads, ({ about: [thread] }) => thread?.type === 'thread' && !thread.resolvedIn)
  if (/ comments /.test(words))
    return list('comments', comments, ({ about: [first] }) => first?.type === 'comment' && !first.resolved)
  if (/ (?:the|my) timeline $/.test(words)) return list('dates', timeline)
  const kind = /^(?:list|who are|what are|show me)(?: all)?(?: the| my)? (\w+)\W*$/i
    .exec(order)?.[1]
    ?.toLowerCase()
  return kind && Object.hasOwn(kindsListed, kind)
    ? list(kind, notesOf(kindsListed[kind as keyof typeof kindsListed]))
    : undefined
}

/** “Describe Tom” and “write a summary of Thaw” read as orders, but say nothing of adding to a note. */
export const wantsAccount = (asked: Asked): boolean =>
  /^(?:describe (?:the )?§(?:['’]s \w+)?|write(?: me)? an? (?:\w+ )?(?:summary|recap) of (?:§|this(?: \w+)?))\W*$/i.test(
    unprefaced(asked.masked()),
  ) && asked.step === undefined

async function questionOf(asked: Asked, found: readonly Shown[]): Promise<GuideQuestion> {
  // A weak model attends most to what it has read last.
  const passages = found
    .map(({ source: { note }, text }) => ({ title: note ? asked.name(note) : 'Records', text }))
    .reverse()
  const shown = await asked.marker.mark(listed(passages), {
    sources: found.flatMap(({ source }) => source.provenance.sources),
    named: found.flatMap(({ source }) => source.provenance.named),
  })
  return {
    prompt: prompts.question(asked.message, shown),
    sources: found.map(({ source: { note }, text }) => ({ text, link: note && link(asked.story, note.id) })),
  }
}

/** How a request is answered, if it is a question: by the records themselves, or by the model from passages. */
export async function answerTo(
  asked: Asked,
  mostRounds = Infinity,
): Promise<Pick<GuideOrder, 'questions' | 'otherwise'>> {
  const recorded = await fromRecords(asked)
  if (recorded !== undefined) return { otherwise: recorded }
  const selected = asked.selected.map(({ note, text }) => ({
    text,
    source: { note, provenance: { sources: [note.id], named: [] } },
  }))
  const [first = [], ...later] = await evidenceFor(asked)
  const rounds = [[...selected, ...first], ...later].filter((found) => found.length > 0).slice(0, mostRounds)
  const otherwise = 'I found nothing about that in the notes. Try other words, or mention a note with @.'
  if (rounds.length === 0) return { otherwise }
  return { questions: await Promise.all(rounds.map((found) => questionOf(asked, found))), otherwise }
}
