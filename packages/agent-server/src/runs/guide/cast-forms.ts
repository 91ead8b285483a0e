import type { Note } from '@inkwarden/protocol'
import { sceneKinds, settled, type Asked, type Recogniser } from './asked.js'
import * as cues from './cues.js'
import { closest } from './named-notes.js'

/** What the other is, for labels that do not hold both ways. */
const reverses = Object.entries({
  child: 'father|mother|parent|dad|mum|mom',
  parent: 'son|daughter|child',
  sibling: 'brother|sister',
  spouse: 'husband|wife',
  'niece or nephew': 'uncle|aunt',
  'aunt or uncle': 'niece|nephew',
  employee: 'boss|employer',
  employer: 'employee|servant|maid|assistant|secretary',
  pupil: 'teacher|mentor|tutor',
  teacher: 'pupil|student|apprentice',
  ward: 'guardian',
  guardian: 'ward',
  tenant: 'landlord|landlady',
  patient: 'doctor',
})

function reverseOf(label: string): string | undefined {
  const [, prefix = '', stem = ''] = /(god|grand|step|half ?)?(\w+)$/.exec(label) ?? []
  const reverse = reverses.find(([, labels]) => labels.split('|').includes(stem))?.[0]
  return reverse && prefix + reverse
}

const recording = / (?:relationship|record|note (?:that|it|down)|make a note|remember) /
const aside =
  /(?: (?:please|now|too|note (?:that|it|down)|record (?:that|it)|make a note|remember that|(?:add|put) (?:that|it)))+ .*$/

/** In each, A and B stand for the two characters, in the order named. */
const phrasings = [
  {
    pattern: / A (?:is |was |as |s )?(?:now |actually |really |secretly )?B (?:s )?((?:\w+ ){1,3})$/,
    mutual: false,
  },
  { pattern: / A (?:is|was|as) (?:now )?(?:the |an? )?((?:\w+ ){1,2})of B $/, mutual: false },
  { pattern: / A (?:s )?((?:\w+ ){1,2})is B $/, mutual: false, turned: true },
  { pattern: / A (?:is|was) (?:now )?(married|engaged|related|friends) (?:to|with) B $/, mutual: true },
  {
    pattern:
      / A (?:and )?B (?:are |were |as |(?:relationship )?(?:to|is) )?(?:now |actually )?((?:\w+ ){1,2})$/,
    mutual: true,
  },
]

export const relationship: Recogniser = (asked) => {
  const [first, second, third] = asked.named.filter(({ note }) => note.kind === 'character')
  if (!first || !second || third) return undefined
  const words = cues.wordsOf(asked.message)
  const shape = words.replace(first.words, ' A ').replace(second.words, ' B ')
  const between = (note: Note, other: Note): object => ({ note: asked.name(note), other: asked.name(other) })
  if (cues.removes(asked.order) && words.includes(' relationship '))
    return settled('set_relationship', { ...between(first.note, second.note), remove: true })
  const start = shape.indexOf(' A ')
  const claim = `${shape.slice(start).replace(aside, '').trimEnd()} `
  for (const { pattern, mutual, turned } of phrasings) {
    const label = pattern.exec(claim)?.[1]?.trim()
    if (!label || /\b(?:not|never|in|at|on|to|the)\b/.test(label)) continue
    // Without a word about records, “Tom and Mara argue” is a thing to write, and only a known tie counts.
    const isTie =
      reverseOf(label) !== undefined ||
      /(?:friend|enem|rival|cousin|lover|sibling|brother|sister|twin|partner|colleague|neighbo|all(?:y|ies)|married|engaged|fianc)\w*$/.test(
        label,
      )
    if (!isTie && !recording.test(words)) continue
    const ends = turned ? between(second.note, first.note) : between(first.note, second.note)
    return settled('set_relationship', { ...ends, label, reverse: mutual ? undefined : reverseOf(label) })
  }
  return words.includes(' relationship ')
    ? 'I could not tell what they are to each other. Say it as “Ann is Tom’s aunt” or “Ann and Tom are rivals”.'
    : undefined
}

/** The note that a request speaks of as a secret. A character's name in its title is no sign that it is meant. */
export function secretIn(asked: Asked): Note | undefined {
  const { story } = asked
  const known = new Set(story.all('knowledge').map(({ secret }) => secret))
  const secrets = story.all('note').filter(({ id, kind }) => kind === 'lore' || known.has(id))
  const named = asked.all().find((note) => secrets.includes(note))
  if (named) return named
  const cast = cues.wordsOf(
    story
      .all('note')
      .flatMap(({ kind, title }) => (kind === 'character' ? title : []))
      .join(' '),
  )
  const telling = ({ title }: Note): string =>
    cues
      .wordsOf(title)
      .split(' ')
      .filter((word) => !cast.includes(` ${word} `))
      .join(' ')
  const found = closest(secrets, telling, asked.without(asked.all('character', ...sceneKinds)))
  return found && found.share >= 1 / 3 ? found.item : undefined
}

export const knowledge: Recogniser = (asked) => {
  const words = asked.without()
  const verb =
    / (?:knows?|knew|known|learns?|learn(?:t|ed)|(?:finds?|found|works?) out|discover(?:s|ed)?|reali[sz]es|is told|believes|mistaken|wrong about) /
  if (!verb.test(words)) return undefined
  const [character] = asked.all('character')
  const secret = secretIn(asked)
  if (!character || !secret)
    return recording.test(words) && character
      ? 'A secret is a note, and I could not tell which one you mean. Create it, or mention it with @.'
      : undefined
  const [scene, other] = asked.all(...sceneKinds).filter((note) => note !== secret)
  const pair = { character: asked.name(character), secret: asked.name(secret) }
  if (
    cues.removes(asked.order) ||
    / (?:not|never|doesn t|doesnt|didn t|shouldn t) (?:know|learn|find|discover)/.test(words)
  )
    return scene
      ? 'Say in which scene they do learn it.'
      : settled('set_knowledge', { ...pair, remove: true })
  const always = / (?:always|all along|from the (?:start|beginning)) /.test(words)
  if (other || (!scene && !always && !/ (?:knows?|knew|believes|mistaken|wrong) /.test(words)))
    return 'Say in which one scene they learn it, or that they always knew.'
  const mistaken = / (?:mistaken(?:ly)?|wrong(?:ly)?|falsely) /.test(words) || undefined
  return settled('set_knowledge', {
    ...pair,
    scene: scene ? asked.name(scene) : always ? '' : undefined,
    mistaken,
  })
}
