import {
  fieldsOf,
  noteKinds,
  readDuration,
  references,
  settings,
  tiers,
  timesOfDay,
  weights,
  type Note,
  type NoteKind,
  type StoryField,
} from '@inkwarden/protocol'
import { spoken } from '../../story/describe.js'
import { settled, type Asked, type Recogniser } from './asked.js'
import * as cues from './cues.js'
import { newDate } from './new-date.js'
import { afterColon, bare, numberIn, numberPattern, quotedIn } from './values.js'

interface FieldCue {
  field: StoryField
  /** On the request's folded words, without the names of notes. */
  cue: RegExp
  value(asked: Asked, note: Note, field: StoryField): string | number | undefined
}

const kindsWith = (field: StoryField): NoteKind[] =>
  noteKinds.filter((kind) => fieldsOf(kind).includes(field))

/** The one other note of the right kind. One that the field has already is what is being replaced. */
const named: FieldCue['value'] = (asked, note, field) => {
  const kinds = references.note.find((each) => each.field === field)?.kinds ?? []
  const old = asked.after('not|instead of|rather than')
  const all = asked.all(...kinds).filter((each) => each !== note && each !== old)
  const [value, other] = all.length > 1 ? all.filter(({ id }) => id !== note[field]) : all
  return value && !other ? asked.name(value) : undefined
}

/** “Two years older” does not make anyone two. */
const number: FieldCue['value'] = (asked, note, field) => {
  const words = asked
    .without()
    .replace(/(?<=\d) (?=\d{3} )/g, '')
    .replace(/ (\d+)(?: (\d))?k /, (_, whole: string, tenths = '0') => ` ${whole}${tenths}00 `)
  const said = numberIn(words)
  const by = new RegExp(
    `(?: by ${numberPattern}| (?:add|knock|take|shave) ${numberPattern}| ${numberPattern}(?: years?| words)? (?:older|younger|more|less|fewer|off|longer|shorter)) `,
  )
  if (said === undefined || !by.test(words)) return said
  const had = note[field]
  const [isUp, isDown] = [
    / (?:older|more|add|raise|increase|up|longer) /,
    / (?:younger|less|fewer|off|lower|reduce|down|shorter) /,
  ].map((cue) => cue.test(words))
  return typeof had === 'number' && isUp !== isDown && !words.includes(' than ')
    ? had + (isUp ? said : -said)
    : undefined
}

const among =
  (values: readonly string[]): FieldCue['value'] =>
  (asked) => {
    const words = asked.without().replace(/ (?:not|from|instead of) \w+/g, '')
    const [value, other] = values.filter((each) => words.includes(` ${each} `))
    return other ? undefined : value
  }

/** The words after “to”, “is” or a colon that follow the field's name. */
function wordsAfter({ message }: Asked, name: string): string | undefined {
  const words = new RegExp(
    `\\b(?:${name})\\b.*?(?: (?:(?:should|ought to|needs to) (?:be|say|read)|to|is(?: now)?|as|with)|:| =| ?-+>| ?→| put| make it| try) (?!(?:still )?(?:blank|empty|missing|wrong|out of date|not)\\b)(.+)$`,
    'is',
  ).exec(message)?.[1]
  return words === undefined
    ? afterColon(message)
    : (quotedIn(words)[0] ?? bare(words.replace(/,? not .*|[,.;] .*/, '')).replace(/^an? /, ''))
}

const worded = (field: StoryField, name: string = field): FieldCue => ({
  field,
  cue: new RegExp(`(?: (?:set|change|update)\\b.*| s|^| her| his| their| sheet| no| as|^ for) (?:${name}) `),
  value: (asked) =>
    wordsAfter(asked, name) ??
    asked
      .unexplained(new RegExp(`^(?:${name}|rather|filled|blank|empty|missing)$`))
      .find((_, __, rest) => rest.length === 1),
})

const factions: FieldCue['value'] = (asked, note) => {
  const said = asked.all('faction')
  const had = (note.factions ?? []).map((id) => asked.story.note(id))
  const leaves = cues.removes(asked.order) || / (?:leaves|left|quits?|no longer|not) /.test(asked.without())
  const kept = leaves ? had.filter((each) => !said.includes(each)) : [...new Set([...had, ...said])]
  return said.length === 1 ? kept.map((each) => `[[${asked.name(each)}]]`).join(', ') : undefined
}

const duration: FieldCue['value'] = ({ message }) =>
  [...message.matchAll(/(?=\b((?:\S+ ){1,3}(?:min(?:ute)?|hour|day|week)s?)\b)/gi)]
    .map((match) => match[1])
    .find((words) => readDuration(words ?? '') !== undefined)

const marking = '^ (?:set|mark|make) '

/** The first whose cue, note and value are all there is meant. */
const fieldCues: FieldCue[] = [
  { field: 'viewpoint', cue: / (?:pov|viewpoint|point of view|narrator) /, value: named },
  {
    field: 'owner',
    cue: / (?:owner(?:ship)?|owns|owned|belongs?|inherits) |^ give |^ (?:now )?has (?:the )?(?:now )?$/,
    value: named,
  },
  {
    field: 'factions',
    cue: / (?:join(?:s|ed)?|member|faction|belongs|leaves|quits?|works for) |^ (?:add|put|remove) (?:to|in|from) (?:the )?$/,
    value: factions,
  },
  { field: 'firstAppearance', cue: / first appear/, value: named },
  { field: 'born', cue: / (?:born|birth\w*|dob) /, value: newDate },
  { field: 'died', cue: / (?:died|dies|death) /, value: newDate },
  { field: 'targetWords', cue: / (?:target|word goal|aiming for \d+ words) /, value: number },
  {
    field: 'age',
    cue: new RegExp(
      ` (?:aged?|years? (?:old(?:er)?|younger)) | sheet .*${numberPattern} |^ (?:make |(?:she |he )?(?:is|s|should be) )(?:actually |now |really )?${numberPattern} (?:$|not |now |fix |update |in her |in his |on )`,
    ),
    value: number,
  },
  { field: 'duration', cue: / (?:duration|lasts|(?:should|to) last|takes) /, value: duration },
  {
    field: 'date',
    cue: / (?:(?:re)?dated?|start time|happens|takes? place|(?:scene|chapter|this(?: one)?) (?:starts|begins|should (?:start|begin))|(?:have|let|make) (?:it|this) (?:start|begin)|is on|set (?:on|in)) |^ (?:set|move) (?:this \w+ |this |it |the )?(?:to|on|in) |^ (?:set|change|move|push|shift) (?:\w+ ){0,3}(?:time|start) (?:of|for|to|back|forward) /,
    value: newDate,
  },
  {
    field: 'location',
    cue: / (?:location(?! type)|(?:set|place|happens|kept|down as(?: being)?) (?:in|at|on)|part of) /,
    value: named,
  },
  {
    field: 'timeOfDay',
    cue: / time of day | (?:set|place|happens) (?:at|in the) /,
    value: among(timesOfDay),
  },
  { field: 'weight', cue: / weight |^ mark | pivotal /, value: among(weights) },
  {
    field: 'setting',
    cue: / setting |^ mark | (?:set|place|happens) (?:in|out)side /,
    value: among(settings),
  },
  {
    field: 'tier',
    cue: new RegExp(` tier | (?:${tiers.join('|')}) character |${marking}(?:as |to |a )?\\w+ $`),
    value: among(tiers),
  },
  worded('occupation', 'occupation|job|profession|trade'),
  {
    field: 'occupation',
    cue: /^ (?:now )?works as /,
    value: ({ message }) => bare(message.replace(/^.*?works as (?:an? )?/i, '')),
  },
  worded('role'),
  worded('gender'),
  worded('appearance'),
  worded('arc'),
  worded('category'),
]

/** “Tom’s father was born in 1860” says nothing of Tom’s fields. */
const ofRelative =
  /§['’]s (?:(?:grand|step)?(?:father|mother|son|daughter)|brother|sister|wife|husband|uncle|aunt|cousin|friend|dog|cat|horse)\b/i

/** “This scene is dead weight, delete it” has a field's name, but not as a field's. */
const clears = (asked: Asked, field: StoryField): boolean =>
  cues.removes(asked.order) &&
  new RegExp(
    `(?:^| (?:s|the|its|his|her|their|scenes?|chapters?|remove|delete|erase|clear|unset)) ${spoken(field)} `,
  ).test(asked.without())

export const typedField: Recogniser = (asked) => {
  const words = asked.without()
  if (ofRelative.test(asked.masked())) return undefined
  let lacking: string | undefined
  for (const { field, cue, value: valueOf } of fieldCues) {
    if (!cue.test(words)) continue
    const kinds = kindsWith(field)
    // A location can be part of another, so there the note is the first one named, or else the open one.
    const [first, second] = asked
      .all(...kinds)
      .toSorted((a, b) => Number(a.kind === 'location') - Number(b.kind === 'location'))
    const note = field !== 'location' ? asked.one(...kinds) : second ? first : asked.open
    if (!note) continue
    const isNamed = words.includes(` ${spoken(field)} `)
    // The open note is meant only if the request names the field, or has a word for the note.
    if (
      !asked.all().includes(note) &&
      !isNamed &&
      !/ (?:dob|birthday|the start|pov|point of view|target|this|it|s?he|her|his) /.test(words)
    )
      continue
    const value = field !== 'factions' && clears(asked, field) ? '' : valueOf(asked, note, field)
    if (value !== undefined)
      return settled('update_note', { note: asked.name(note), properties: { [field]: value } })
    if (
      isNamed &&
      (/^ (?:set|update) /.test(words) ||
        new RegExp(`^(?:the )?${spoken(field)} (?:on|of|for) §`, 'i').test(asked.masked([note])))
    )
      lacking ??= `I could not tell what the ${spoken(field)} should be.`
  }
  return lacking
}
