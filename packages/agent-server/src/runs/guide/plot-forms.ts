import { importances } from '@inkwarden/protocol'
import type { JsonObject } from '@inkwarden/protocol/run'
import { labelOf } from '../../story/describe.js'
import { notesNamed } from '../../story/naming.js'
import { namerOf, type NamedType } from '../../story/record-names.js'
import { sceneKinds, schemaOf, settled, text, type Asked, type Change, type Recogniser } from './asked.js'
import * as cues from './cues.js'
import { unprefaced } from './mood.js'
import { closest } from './named-notes.js'
import { newNameIn } from './new-names.js'
import { prompts } from './prompts.js'
import { afterColon, bare, datesIn, quotedIn } from './values.js'

const makesNew =
  /(?:^(?:add|create|start|make|plant|record|log|track|open)|\b(?:new|another|further|own|third|second|fourth|next|an?(?: piece of)?)|\bas an?) (?:plot |major |minor |timeline )?(?:event|thread|subplot|(?:story|plot) ?line|set-?up|release|foreshadowing)\b|\bplanting\b|^(?:set-?up|foreshadowing|thread|release)(?: to \w+)?(?::|$)/i

/** The record that a request means, by a name that leads back to it. For a new one, only its whole name counts. */
function existing(asked: Asked, type: NamedType, least = 0, newName = ''): string | undefined {
  const { story } = asked
  const records = story.all(type)
  const words = asked
    .without(asked.all(...sceneKinds), asked.message.replace(newName, ''))
    .replace(/ (?:new|set ?up|thread|event|release|timeline) /, ' ')
  const found = closest(
    records,
    ({ id }) => labelOf(story, id),
    makesNew.test(asked.order) ? asked.message : words,
  )
  return found && found.share >= (makesNew.test(asked.order) ? 1 : least)
    ? namerOf(story, records)(found.item.id)
    : undefined
}

/** A form for a new record or card, whose name the model picks out unless the request sets it apart. */
function fresh(asked: Asked, tool: string, what: string, argument: string, fixed: JsonObject): Change {
  const { message } = asked
  const places = asked
    .all()
    .filter(({ kind }) => kind !== 'character' && kind !== 'location' && kind !== 'prop')
  const undated = datesIn(message, asked.story).reduce(
    (rest, { words }) => rest.replace(words, '§'),
    asked.masked(places),
  )
  const described = new RegExp(
    `\\b(?:add|put|stick|log|track|plant|record) (?!(?:an?|it|this|that)\\b)([^§,:]+?) (?:as an?|(?:on|to|onto|in) the time ?line)|\\b(?:${what}|timeline|subplot) (?:for|about|of) ([^§,:]+?)(?:[,.]| (?:on|in|at|from|planted) |$)`,
    'i',
  )
    .exec(undated)
    ?.slice(1)
    .find(Boolean)
  const isSetApart = /\b(?:called|named|titled)\b|:|^(?:\w+ ){1,4}\p{Lu}[^.,]*$/u.test(unprefaced(undated))
  const name =
    quotedIn(message).findLast((words) => notesNamed(asked.story, words).length === 0) ??
    (described && !/\b(?:called|named|titled)\b/i.test(undated)
      ? described.charAt(0).toUpperCase() + described.slice(1)
      : isSetApart
        ? newNameIn(asked, undated)
        : undefined)
  if (name !== undefined && !/^(?:the |my )?(?:time ?line|chronology|event)$/i.test(name))
    return settled(tool, { ...fixed, [argument]: name })
  return {
    tool,
    prompt: prompts.pick(`the ${what}`, message),
    schema: schemaOf({ [argument]: text }),
    fixed,
    said: [argument],
  }
}

const which = (what: string): string => `I could not tell which ${what} you mean. Give its name.`

/** Removing and renaming, which are the same for each type. */
function upkeep(asked: Asked, type: NamedType, tool: string, argument: string): Change | undefined {
  const { order, message } = asked
  const renames =
    /\bre(?:name|title)|\b(?:be|is|now|better) (?:called|named|titled)\b|^call\b|[>→]/i.test(message) &&
    !makesNew.test(order)
  const rename = renames
    ? (quotedIn(message).at(-1) ??
      newNameIn(
        asked,
        message.replace(
          /^.*?\b(?:rename|retitle)d?\b.*?(?= (?:to|as|is(?: now)?(?: the)?) )|^call .*? (?:thread|event|release)|^.*?(?= (?:called|named|titled) | ?(?:-+>|→))/i,
          '§',
        ),
      ))
    : undefined
  if (!rename && !cues.removes(order)) return undefined
  const name = existing(asked, type, 0.5, rename)
  if (name === undefined) return which(type)
  if (rename && type === 'setup') return 'A setup is renamed in the Setups view.'
  return settled(tool, {
    [argument]: name,
    ...(rename ? { rename } : { remove: true }),
  })
}

export const event: Recogniser = (asked) => {
  const dates = datesIn(asked.message, asked.story).filter(({ old }) => !old)
  const whole = existing(asked, 'event', 1)
  const isCued = /\b(?:time ?line|event|chronology|calendar entry)\b/i.test(
    asked.message.replace(/["“][^"“”]*["”]/g, ''),
  )
  if (!isCued && (whole === undefined || dates.length === 0)) return undefined
  const kept = upkeep(asked, 'event', 'set_event', 'title')
  if (kept) return kept
  const [start, end] = (whole && /^(?:move|change)\b/i.test(asked.order) ? dates.slice(-1) : dates).map(
    ({ date }) => date,
  )
  if (start === undefined) return 'An event needs a date with its year, such as 3 March 1889.'
  return whole
    ? settled('set_event', { title: whole, start, end })
    : fresh(asked, 'set_event', 'event', 'title', { start, end })
}

export const thread: Recogniser = (asked) => {
  const { order, message } = asked
  if (!/\b(?:thread|subplot|plot ?line|story ?line|plot grid)\b/i.test(order)) return undefined
  const isNew = makesNew.test(order)
  const name =
    existing(asked, 'thread', 0.5) ??
    (isNew || !cues.speaksOfNames(order) ? undefined : existing(asked, 'thread'))
  const [scene, other] = asked.all(...sceneKinds)
  if (name === undefined)
    return isNew
      ? fresh(asked, 'set_thread', 'thread', 'name', {})
      : scene || cues.removes(order)
        ? which('thread')
        : undefined
  const cell = afterColon(message) ?? quotedIn(message).find((words) => /\s.*[.!?]$|(?:\s\S+){4}/.test(words))
  if (scene && cues.removes(order))
    return settled('set_thread', { name, scene: asked.name(scene), remove: true })
  if (/\b(?:reopen|unresolved|(?:not|isn['’]?t) resolved)\b/i.test(order))
    return settled('set_thread', { name, resolved_in: '' })
  const resolves = /\b(?:resol\w+|ends?|closes?|wraps? up|finish\w*|conclude\w*|tied up)\b/i.test(order)
  if (scene && !other && resolves) return settled('set_thread', { name, resolved_in: asked.name(scene) })
  if (scene && cell) return settled('set_thread', { name, scene: asked.name(scene), text: cell })
  return (
    upkeep(asked, 'thread', 'set_thread', 'name') ??
    'Say in which scene the thread is resolved, or name a scene and put its text after a colon.'
  )
}

export const setup: Recogniser = (asked) => {
  const { order } = asked
  const paying = /\b(?:pa(?:ys?|id)[- ]?off)\b/i.test(order)
  if (!paying && !/\b(?:set-?ups?|foreshadowing|(?:a|the|that) set up)\b/i.test(order)) return undefined
  if (cues.speaksOfText(order)) return undefined
  const kept = upkeep(asked, 'setup', 'set_setup', 'name')
  if (kept) return kept
  const words = asked
    .without(asked.all(...sceneKinds))
    .replace(/ not (?:dropped|abandoned|major|minor)(?= )/g, '')
  const scenes = asked.all(...sceneKinds)
  const paid = paying
    ? (asked.after('(?:pay|pays|paid) ?off (?:in|at|is)', ...sceneKinds) ?? scenes.at(-1))
    : undefined
  const planted = scenes.find((each) => each !== paid)
  const dropped = / (?:drop(?:ped)?|abandon(?:ed)?) /.test(words)
  const reopened = / (?:reopen|still open|as open) /.test(words)
  const changes = {
    state: dropped ? 'dropped' : reopened ? 'open' : paying && !paid ? 'paid off' : undefined,
    importance: importances.find((each) => words.includes(` ${each} `)),
    paid_in: paid && asked.name(paid),
    planted_in: planted && / plant/.test(words) ? asked.name(planted) : undefined,
  }
  const name = existing(asked, 'setup', 1 / 3)
  if (name === undefined && (makesNew.test(order) || /\bas a\b/i.test(order)))
    return fresh(asked, 'set_setup', 'setup', 'name', {
      ...changes,
      state: undefined,
      planted_in: planted && asked.name(planted),
    })
  if (name === undefined) return which('setup')
  return Object.values(changes).some(Boolean)
    ? settled('set_setup', { name, ...changes })
    : 'Say where the setup is planted or paid off, or that it is dropped.'
}

export const release: Recogniser = (asked) => {
  const { order } = asked
  const isNew = makesNew.test(order)
  if (!/\brelease\b/i.test(order) && !(/\bships?\b/i.test(order) && existing(asked, 'release', 1)))
    return undefined
  const [shipped, other] = asked.all('folder', 'chapter')
  const ships = shipped && !other ? asked.name(shipped) : undefined
  const title = existing(asked, 'release', 1)
  if (title === undefined)
    return isNew ? fresh(asked, 'set_release', 'release', 'title', { ships }) : undefined
  return (
    (ships === undefined ? upkeep(asked, 'release', 'set_release', 'title') : undefined) ??
    (ships && !cues.removes(order)
      ? settled('set_release', { title, ships })
      : 'Say which one folder or chapter the release ships.')
  )
}

export const canvas: Recogniser = (asked) => {
  const { story, order, message } = asked
  const canvases = story.all('note').filter(({ kind }) => kind === 'canvas')
  const isCued =
    /\b(?:on|onto|to|from|off)\b.*\b(?:canvas|corkboard)\b|\barrow\b.*\b(?:from|between)\b/i.test(
      message.replace(/:\s+\p{Lu}.*/u, ''),
    )
  const named =
    asked.after('on|onto|to|from|off', 'canvas') ??
    (/\b(?:card|pin|arrow|connect)\b/i.test(message) ? asked.all('canvas')[0] : undefined)
  if (!named && (!isCued || canvases.length === 0)) return undefined
  const board = named ?? asked.one('canvas') ?? (canvases.length === 1 ? canvases[0] : undefined)
  if (!board) return which('canvas')
  const remove = cues.removes(order) || undefined
  const fixed = { canvas: asked.name(board), remove }
  const [card, other, third] = asked.all().filter(({ kind }) => kind !== 'canvas')
  if (/\b(?:arrow|connect|link)\b/i.test(message.replace(/:\s+\p{Lu}.*|["“].*["”]/u, ''))) {
    if (!card || !other || third) return 'Name the two notes that the arrow joins.'
    const label = /\blabel(?:l?ed)?:? (.+)$/i.exec(message)?.[1] ?? quotedIn(asked.masked())[0]
    return settled('set_canvas', {
      ...fixed,
      card: asked.name(card),
      arrow_to: asked.name(other),
      label: label && bare(label),
    })
  }
  const words =
    quotedIn(asked.masked())[0] ??
    ((card && !/§/.test(afterColon(asked.masked()) ?? '§')) || !card ? afterColon(message) : undefined) ??
    /\b(?:saying|that says) (.+?)(?: (?:on|to) the .*)?$/i.exec(message)?.[1]
  if (words !== undefined) return settled('set_canvas', { ...fixed, card: bare(words) })
  if (other) return 'I can put one card on a canvas at a time.'
  return card
    ? settled('set_canvas', { ...fixed, card: asked.name(card) })
    : fresh(asked, 'set_canvas', 'card', 'card', fixed)
}
