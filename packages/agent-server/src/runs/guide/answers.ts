import { describeCoverage, type Note } from '@inkwarden/protocol'
import type { GuideOrder } from '@inkwarden/protocol/run'
import { linksOf } from '../../authority/links.js'
import { checkStory } from '../../story/continuity.js'
import { comments, knowledge, notesOf, relationships } from '../../tools/lookup/cast.js'
import { sheet } from '../../tools/lookup/links.js'
import { link, provenanceOf, type Line, type Listing } from '../../tools/lookup/listing.js'
import { releases, setups, threads, timeline } from '../../tools/lookup/plot.js'
import { isManuscript, sceneKinds, type Asked } from './asked.js'
import { secretIn } from './cast-forms.js'
import { wordsOf } from './cues.js'
import { likelyNotes, ranked, termsOf, windows, within, type Passage } from './passages.js'
import { listed, prompts } from './prompts.js'

/** A weak model does worse with more, and reads slowly. */
const tokens = { question: 520, overview: 1_200 }
const most = { listed: 40, evidence: 4 }

const linesOf = async (
  { reading, story }: Asked,
  listing: Listing,
  note?: Note,
  scene?: Note,
): Promise<Line[]> => listing({ reading, story, note, scene })

function bulleted(lines: readonly string[]): string {
  const shown = lines.slice(0, most.listed).map((line) => line.replace(/^( *)(?:\d+\. )?/, '$1- '))
  return shown.join('\n') + (lines.length > most.listed ? `\n\nAnd ${lines.length - most.listed} more.` : '')
}

function listOf({ marker, story }: Asked, heading: string, lines: readonly Line[]): Promise<string> {
  const shown = `${heading}\n\n${bulleted(lines.map(({ text }) => text.replace(/^#\w+ in/, 'In')))}`
  return marker.mark(shown.trim(), provenanceOf(story, lines.slice(0, most.listed)))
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

/** What the records answer outright. A weak model would only garble the list. */
async function fromRecords(asked: Asked): Promise<string | undefined> {
  const { order, story } = asked
  const words = asked.without()
  const [note] = asked.meant
  if (
    / (?:continuity|contradict|inconsisten|consistent|plot ?holes?|slips |two places|(?:timeline|dates?|ages?) (?:error|problem|clash|mistake|add up)|(?:wrong|problems?|errors?|mistakes?) (?:with|in) (?:the |my )?(?:timeline|dates|ages))/.test(
      words,
    )
  )
    return findings(asked)
  if (/ (?:knows?|knew|aware|finds? out|found out|learns?|learnt|learned) /.test(words)) {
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
  if (/ (?:set ?ups?|foreshadow\w*|pay ?offs?|(?:paid|pays?) off|loose ends|planted) /.test(words))
    return list('setups', setups, ({ about: [setup] }) => setup?.type === 'setup' && setup.state === 'open')
  if (/ (?:threads|subplots|plot ?lines|(?:plot|the \w+(?: \w+)?) thread) /.test(words))
    return list('threads', threads, ({ about: [thread] }) => thread?.type === 'thread' && !thread.resolvedIn)
  if (/ comments /.test(words))
    return list('comments', comments, ({ about: [first] }) => first?.type === 'comment' && !first.resolved)
  if (/ releases /.test(words) && story.releases.length > 0) return list('releases', releases)
  if (/ (?:the|my) timeline $/.test(words)) return list('dates', timeline)
  const kind = /^(?:list|who are|what are|show me)(?: all)?(?: the| my)? (\w+)\W*$/i
    .exec(order)?.[1]
    ?.toLowerCase()
  return kind && Object.hasOwn(kindsListed, kind)
    ? list(kind, notesOf(kindsListed[kind as keyof typeof kindsListed]))
    : undefined
}

/** Lines of the records that bear on a question, for the model to read beside the passages. */
async function recordLines(asked: Asked): Promise<Line[]> {
  const { order } = asked
  const terms = termsOf(asked.message)
  const shared = ({ text }: Line): number =>
    terms.filter((term) => term.find(wordsOf(text)).length > 0).length
  const between = asked.all('character').length > 1 && /\b(?:relat\w+|to|between|connect\w*)\b/i.test(order)
  const lines = [
    ...(between || /^who\b/i.test(order) ? await linesOf(asked, relationships) : []),
    ...(/^(?:when|what (?:day|date|year))\b/i.test(order) ? await linesOf(asked, timeline) : []),
  ]
  const least = Math.min(2, terms.length)
  return lines
    .map((line) => ({ line, count: shared(line) }))
    .filter(({ count }) => count > 0 && count >= least)
    .sort((a, b) => b.count - a.count)
    .slice(0, most.evidence)
    .map(({ line }) => line)
}

async function evidence(asked: Asked): Promise<Passage[]> {
  const { message, selected } = asked
  const scoped = await asked.cut(asked.scope, windows)
  const whole = within(scoped, tokens.question)
  if (scoped.length > 0 && whole.length === scoped.length) return [...selected, ...whole]
  const inScope = ranked(scoped, asked.subject)
  if (inScope.length > 0) return [...selected, ...within(inScope, tokens.question)]
  // With nothing to go by, a question about a note is about all of it, as when it asks for a summary.
  if (scoped.length > 0) return [...selected, ...within(scoped, tokens.overview)]
  const likely = await asked.cut([...asked.meant, ...(await likelyNotes(asked.reading, message))], windows)
  return [...selected, ...within(ranked(likely, message), tokens.question)]
}

/** How a request is answered, if it is a question: by the records themselves, or by the model from passages. */
export async function answerTo(asked: Asked): Promise<Pick<GuideOrder, 'question' | 'otherwise'>> {
  const recorded = await fromRecords(asked)
  if (recorded !== undefined) return { otherwise: recorded }
  const [found, lines] = [await evidence(asked), await recordLines(asked)]
  const shown = [
    await asked.marker.mark(
      listed(lines.map(({ text }) => ({ title: 'Records', text: text.replace(/\[\[|\]\]/g, '') }))),
      provenanceOf(asked.story, lines),
    ),
    await asked.marked(listed(found.map(({ note, text }) => ({ title: asked.name(note), text }))), found),
  ].filter(Boolean)
  return {
    question: shown.length > 0 ? prompts.question(asked.message, shown.join('\n')) : undefined,
    otherwise: 'I found nothing about that in the notes. Try other words, or mention a note with @.',
  }
}
