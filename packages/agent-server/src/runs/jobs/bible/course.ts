import { setImmediate } from 'node:timers/promises'
import { Command, limits } from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import { accessOf } from '../../../accounts/access.js'
import { Attempt } from '../../../authority/attempt.js'
import { weighExposure } from '../../../authority/exposure.js'
import { linksOf } from '../../../authority/links.js'
import { mayUseAi } from '../../../authority/permission.js'
import { saveProgress } from '../../../authority/run-record.js'
import { storeCard } from '../../../ledger/cards.js'
import { storeEntries } from '../../../ledger/entries.js'
import { changeSteps } from '../../../ledger/jobs.js'
import { inBatches } from '../../../ledger/record-log.js'
import { counted } from '../../../story/counted.js'
import type { Prose } from '../../../story/links-prose.js'
import type { Links } from '../../../story/links.js'
import { parse } from '../../../story/parse.js'
import type { Course, Finishing } from '../course.js'
import { shortened } from '../ledger-notes.js'
import { Census, formsIn } from './census.js'
import { entriesFor } from './entries.js'
import { claimsIn, extractForm } from './form.js'
import { linesOf, manuscriptOf, passageTokens, type Passage } from './passages.js'
import { sightingsIn } from './sightings.js'
import { sortedClaims, sortingOf } from './sorting.js'

/** A note that takes more passages than this, some 25,000 words, is a book and no scene. */
const longestScene = 12

const bookOf = (links: Links): Prose[] => manuscriptOf(links).map(({ id }) => links.texts.get(id)!)

/** One model call for each passage of the manuscript. The server checks each reply and enters it on the branch. */
export const bible: Course = {
  next: ({ steps }) => steps.find(({ state }) => state !== 'done'),

  async prepare({ step, reading, guided }) {
    const passage = step.data as Passage
    const links = await linksOf(reading)
    // Read here, a little at a time, so that the step's commit does not hold the project's lock for it.
    for (const batch of inBatches(bookOf(links), 20)) await setImmediate(batch.forEach(formsIn))
    const lines = linesOf(links.texts.get(passage.note), passage)
    const sorting = guided ? sortingOf(reading.story, lines, Census.of(bookOf(links))) : undefined
    // An edit on the branch may have put denser text where the passage was planned.
    const text = sorting?.text ?? shortened(lines.map((line) => line.text).join('\n'), passageTokens * 1.25)
    return {
      mode: 'ask',
      form: sorting?.form ?? extractForm,
      message: sorting ? 'Sort these names.' : 'Index this passage.',
      context: async (marker) => [
        {
          kind: 'notes',
          label: step.title,
          text: `${sorting ? 'Names' : 'Passage'}:\n${await marker.mark(text, { sources: [passage.note] })}`,
        },
      ],
    }
  },

  async finish(finishing) {
    const { draft, job, step } = finishing
    await changeSteps(draft.sql, [step.id], { answer: await enterReply(finishing) })
    // The next step is given nothing that this one read.
    job.exposure = []
  },
}

/** Returns a sentence on how it went. */
async function enterReply(finishing: Finishing): Promise<string> {
  const { draft, step, runs, answer } = finishing
  const passage = step.data as Passage
  const note = draft.story.findNote(passage.note)
  if (!note) return 'Skipped: its note is no longer there.'
  const links = await linksOf(draft)
  const prose = links.texts.get(note.id)
  const census = Census.of(bookOf(links))
  const lines = linesOf(prose, passage)
  const claims = sortedClaims(answer, draft.story, lines, census) ?? claimsIn(answer)
  if (!claims) {
    const answered = runs.filter(({ stepId, steps }) => stepId === step.id && steps > 0)
    if (answered.length > 1) return 'Skipped: the model’s reply could not be read.'
    throw new InkwardenError('malformed_call', `The model’s reply on “${step.title}” could not be read.`, {
      remedy:
        'Resume to try once more, or choose another model first. If it fails again, the passage is skipped.',
    })
  }

  const sightings = sightingsIn(lines, claims, census)
  const isScene = draft.story.isScene(note) && passage.parts <= longestScene
  const read = { noteId: note.id, isScene, lines, linked: prose?.targets ?? new Set<string>(), sightings }
  const { made, refused } = await enter(finishing, entriesFor(draft, census, read))
  const added = draft.changed.records.flatMap((id) => {
    const { kind, title } = draft.story.note(id)
    return kind === 'folder' || draft.base.story.records.has(id) ? [] : title
  })
  return [
    made > 0 ? `${counted(made, 'change')}.` : 'Nothing new.',
    added.length > 0 && `New: ${added.join(', ')}.`,
    sightings.dropped > 0 &&
      `Dropped ${counted(sightings.dropped, 'claim')} that the text does not bear out.`,
    ...refused,
  ]
    .filter(Boolean)
    .join(' ')
}

/**
 * Puts commands through the gate and into the ledger as cards of the step's run, leaving out any that is refused.
 * No version is kept, as no word changes.
 */
async function enter(
  { draft, job, run }: Finishing,
  commands: Iterable<Command>,
): Promise<{ made: number; refused: string[] }> {
  const access = mayUseAi(await accessOf(draft.sql, job.userId, job.projectId))
  await weighExposure(draft, run)
  // The run itself is in Ask, so that its token can write nothing. These commands are the server's.
  const acting = { ...run, mode: job.mode }
  const attempts: Attempt[] = []
  const refused = new Set<string>()
  for (const command of commands) {
    const last = attempts.at(-1)
    const hasRoom = last && last.operations.length < limits.operationsPerCard
    const attempt = hasRoom ? last : new Attempt(draft, job.userId, access, acting)
    if (!hasRoom) attempts.push(attempt)
    try {
      await attempt.add(parse(Command, command), attempt.operations.length)
    } catch (error) {
      if (!(error instanceof InkwardenError)) throw error
      refused.add(error.message)
    }
  }
  for (const { operations, entries } of attempts.filter(({ entries }) => entries.length > 0)) {
    const card = await storeCard(draft, {
      userId: job.userId,
      state: 'applied',
      operations,
      runId: run.id,
      step: run.steps,
    })
    await storeEntries(draft, card.id, entries)
  }
  run.progress.notes = [...new Set(attempts.flatMap(({ notes }) => notes))]
  await saveProgress(draft.sql, run)
  return { made: attempts.flatMap(({ entries }) => entries).length, refused: [...refused] }
}
