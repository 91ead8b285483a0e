import type { GuideForm, GuideOrder, JsonObject } from '@inkwarden/protocol/run'
import { anchored, anchoredLoosely, rewriteSchema, turnedRound } from './anchor.js'
import type { Asker } from './asker.js'
import { hasLeave, isSaid, isSameEdit, keepsMost, restored, withoutCopies } from './support.js'

export interface Call {
  name: string
  arguments: JsonObject
}

/** For a form of names alone, and for one that holds text. */
const mostTokens = { names: 120, text: 1_500 }

const notUnderstood = 'I could not tell what to change. Select the words, or quote them in your message.'
const notSaid = 'I could not tell which words you mean, so nothing was changed. Put them in quotes.'

async function modelEdit(
  asker: Asker,
  form: GuideForm,
  prompt: string,
  request: string,
): Promise<JsonObject | undefined> {
  const { passages = [], leave } = form
  const allowed = (edit: JsonObject | undefined): JsonObject | undefined =>
    edit && (!leave || hasLeave(edit, leave)) ? edit : undefined
  // A reply needs room for a passage and what it becomes. A model that goes on longer is looping.
  const room = Math.min(mostTokens.text, 100 + Math.max(...passages.map(({ text }) => text.length)))
  const answered = (await asker.json(prompt, form.schema, room)) ?? {}
  const given = leave ? restored(answered, leave) : answered
  const quoted = allowed(
    anchored(given, form) ?? turnedRound(given, form, request) ?? anchoredLoosely(given, form),
  )
  if (quoted) return quoted
  // If it looked for the request's own words, they are in none of the passages.
  if (leave && isSaid(given.find, request)) return undefined
  // A model that cannot quote can still say the likeliest passage again with the change made.
  const rewritten = await asker.json(prompt, rewriteSchema(passages.slice(0, 1)), room)
  return rewritten && keepsMost(rewritten) ? allowed(anchored(rewritten, form)) : undefined
}

/** The model understands a request better than the server does, but is less exact with the text. */
async function editOf(
  asker: Asker,
  form: GuideForm,
  prompt: string,
  request: string,
): Promise<JsonObject | undefined> {
  const { guess } = form
  const edit = await modelEdit(asker, form, prompt, request)
  return guess && (!edit || isSameEdit(edit, guess)) ? guess : edit
}

/** The call that a form comes to, or why there is none. */
export async function fill(
  asker: Asker,
  order: GuideOrder,
  form: GuideForm | string,
  refusal?: string,
): Promise<Call | string> {
  if (typeof form === 'string') return form
  const { request, changes } = order
  const { passages, prose, dictated, optional, said = [] } = form
  const prompt = refusal === undefined ? form.prompt : `The last try failed: ${refusal}\n\n${form.prompt}`
  const given = passages
    ? await editOf(asker, form, prompt, request)
    : await asker.json(prompt, form.schema, prose ? mostTokens.text : mostTokens.names)
  if (!given) return notUnderstood
  if (dictated && !request.toLowerCase().includes(String(given[dictated.argument]).toLowerCase()))
    return fill(asker, order, changes[dictated.otherwise] ?? notUnderstood, refusal)
  if (!said.every((name) => isSaid(given[name], request))) return notSaid
  if (optional && !isSaid(given[optional], request)) delete given[optional]
  if (prose) given[prose] = withoutCopies(String(given[prose] ?? ''), asker.shownWith(prompt), request)
  return { name: form.tool, arguments: { ...given, ...form.fixed } }
}
