import type { Card, RunRequest } from '@inkwarden/protocol'
import type { Guide, GuideOrder } from '@inkwarden/protocol/run'
import type { Reading } from '../../authority/reading.js'
import type { Marker } from '../../tools/marker.js'
import { answerTo, wantsAccount } from './answers.js'
import {
  Asked,
  isManuscript,
  oneAtATime,
  orderIn,
  type Change,
  type Recogniser,
  type StepFacts,
} from './asked.js'
import { knowledge, relationship } from './cast-forms.js'
import * as cues from './cues.js'
import { holdsOrder, isConditional, isQuestion, muses, ordersIn, ordersSeveral } from './mood.js'
import { addedOr, dictated, draft, remark } from './draft-forms.js'
import { edit, plainEdit } from './edits/edit-form.js'
import { commonField } from './common-fields.js'
import { typedField } from './field-forms.js'
import { create, groupIn, plainCreate } from './create-forms.js'
import { canon, move } from './note-forms.js'
import { plainRename, rename } from './rename-forms.js'
import { plainTrash, trash } from './trash-forms.js'
import { canvas, event, release, setup, thread } from './plot-forms.js'
import { examples, instructions, prompts } from './prompts.js'
import { replaceEverywhere } from './edits/everywhere.js'
import { comment, moveText, split } from './text-forms.js'
import { unoffered } from './unoffered.js'

export type RequestGuide = Omit<Guide, 'instructions' | 'examples'>

/** The most orders that one step of a job is taken apart into. */
const mostOrders = 8

const recordOf =
  (recogniser: Recogniser): Recogniser =>
  (asked) =>
    cues.speaksOfText(asked.order) ? undefined : recogniser(asked)

/** By the name that sorting knows each by. The first that recognises a request has it. */
const recognisers: [name: string, Recogniser][] = [
  ['other', unoffered],
  ['record', canon],
  ['comment', comment],
  ['edit', replaceEverywhere],
  ['split', split],
  ...[canvas, setup, thread, release, commonField].map((recogniser): [string, Recogniser] => [
    'record',
    recogniser,
  ]),
  ['add', dictated],
  ['add', draft],
  ['create', plainCreate],
  ...[event, knowledge, relationship, typedField].map((recogniser): [string, Recogniser] => [
    'record',
    recordOf(recogniser),
  ]),
  ['add', remark],
  ['move', moveText],
  ['move', move],
  ['rename', plainRename],
  ['trash', plainTrash],
  ['edit', plainEdit],
]

async function recognised(asked: Asked): Promise<[name: string, Change] | undefined> {
  if (cues.isForeign(orderIn(asked.masked()))) return undefined
  for (const [name, recogniser] of recognisers) {
    if (!asked.isBrief && name !== 'add' && name !== 'comment') continue
    const change = await recogniser(asked)
    if (change === undefined) continue
    // Prose to be written, and a comment's words, may speak of any number of changes, and of conditions.
    if (name === 'add' || name === 'comment') return [name, change]
    if (isConditional(asked.order))
      return [name, 'I cannot weigh a condition, so nothing was changed. Check it, and ask again without it.']
    return [name, ordersSeveral(asked.order) ? oneAtATime : change]
  }
  return undefined
}

/** The changes that the model sorts between, when the wording gives none away. */
async function commonChanges(asked: Asked): Promise<GuideOrder['changes']> {
  const edited = ordersSeveral(asked.order) ? oneAtATime : await edit(asked)
  const created = create(asked)
  return {
    edit: edited,
    add: await addedOr(asked, groupIn(asked.order) ? created : edited),
    create: created,
    rename: await rename(asked, edited),
    trash: await trash(asked, edited),
    other:
      'I could not tell how to do that, so nothing was changed. Ask for one thing at a time, and name its notes.',
  }
}

/** Works out, with no model, what a request could want, and makes a form for each thing. */
async function orderOf(asked: Asked, mayChange: boolean): Promise<GuideOrder> {
  const { message: request } = asked
  // A title, or a name such as Will, can read as the start of a question.
  const misleading = asked.named.filter(
    ({ note, start, end }) =>
      isManuscript(note) || (start === 0 && note.kind === 'character' && request[end] === ' '),
  )
  if (!mayChange || isQuestion(asked.masked(misleading.map(({ note }) => note))) || wantsAccount(asked))
    return { request, ...(await answerTo(asked)), changes: {} }
  const [name, change] = (await recognised(asked)) ?? []
  const changes = name && change ? { [name]: change } : await commonChanges(asked)
  if (name && (typeof change === 'string' ? name === 'other' || holdsOrder(request) : !muses(asked.masked())))
    return { request, certain: name, otherwise: 'Nothing was changed.', changes }
  // Each further passage is one more chance of untrusted text, which would gate a change.
  return { request, ...(await answerTo(asked, 1)), sort: prompts.sort(request), changes }
}

/** A person's message is one order. A job's step, which a model worded, may be several. */
export async function guideFor(
  reading: Reading,
  marker: Marker,
  request: RunRequest,
  step?: StepFacts,
): Promise<RequestGuide> {
  const mayChange = request.mode !== 'ask'
  const orderFor = (message: string, openNote: string | undefined): Promise<GuideOrder> =>
    orderOf(new Asked(reading, marker, { ...request, message, openNote }, step), mayChange)
  const [first = request.message, ...rest] = step && mayChange ? ordersIn(request.message) : []
  const later: GuideOrder[] = []
  // A later order's “it” is more likely what an earlier one made than the open note.
  for (const message of rest.slice(0, mostOrders - 1)) later.push(await orderFor(message, undefined))
  const undone = rest.slice(mostOrders - 1).join(' ')
  if (undone)
    later.push({
      request: undone,
      changes: {},
      otherwise: `This was too much for one step, and was not done: ${undone}`,
    })
  return { ...(await orderFor(first, request.openNote)), ...(later.length > 0 && { later }) }
}

/** After a no to the run's last card, no form is left: a second try would be a change that nobody asked for. */
export function wholeGuide(guide: RequestGuide, lastCard?: Card): Guide {
  if (lastCard?.state !== 'declined') return { instructions, examples, ...guide }
  return { instructions, examples, request: guide.request, changes: {}, otherwise: 'Nothing was changed.' }
}
