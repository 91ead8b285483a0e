import type { Note } from '@inkwarden/protocol'
import { oneAtATime, sceneKinds, settled, type Asked, type Recogniser } from './asked.js'
import * as cues from './cues.js'
import { isKindOf } from './english/kin.js'
import { tellingWords } from './finding/ranking.js'
import { closest, type Named } from './named-notes.js'
import { quotedIn } from './values.js'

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

const recording =
  / (?:relationships?|record(?:ed)?|note (?:that|it|down)|make a note|remember|link|listed|down as|map|web|connect(?:ion)?|relabel|log|track) /
const ties =
  /^(?:(?:school|best|old|child|pen)?friend|enem|rival|cousin|lover|sibling|twin|partner|colleague|neighbo|all(?:y|ies)$|married|engaged|fianc|divorced|estranged|related|sweetheart|adversar)/
const aboutTies =
  /^(?:relationships?|link|map|between|become|becomes|secretly|show|remember|tie|connect|turns|there|has|two)$/

/** What two people are to each other: the last word of the request for a kind of person, with any “half” or “old” before it. */
function labelIn(asked: Asked): string | undefined {
  const rest = asked
    .masked()
    .replace(
      /\b(?:not|instead of|rather than|(?:listed|down) as(?=.*[.,;] \w|.* but )|from) (?:\w+ )?\w+(?=[.,;]| to | but )/gi,
      '',
    )
  const isTie = (word: string): boolean =>
    ties.test(word) ||
    reverseOf(word) !== undefined ||
    (isKindOf(word, ['person']) &&
      !aboutTies.test(word) &&
      // “Ann and Tom are bakers” says nothing of what they are to each other.
      (recording.test(cues.wordsOf(rest)) || !/§ (?:and|&) § /.test(rest)) &&
      // Between two names, as in “Ann guards Tom”, it is a verb.
      !(word.endsWith('s') && rest.includes(`§ ${word} §`)) &&
      !/^(?:character|name|type|sort|side|back|best|old|close|half|case|mind)$/.test(word))
  const word = tellingWords(rest).findLast((each) => isTie(each) && asked.unexplained(/^$/).includes(each))
  return (
    quotedIn(asked.message).at(-1) ??
    (word &&
      new RegExp(
        `\\b(?:(?:half|step|great|pen|old|best|close|former|ex|distant|second|childhood|school|business|sworn|bitter|secret|older|elder|younger|twin)[- ])*${word}(?:[- ]in[- ]law)?`,
        'i',
      ).exec(rest)?.[0])
  )
}

export const relationship: Recogniser = (asked) => {
  const { open } = asked
  // With a character's note open, “he and Tom” begins with that character.
  const pronoun =
    open && /^s?he (?:and|&) /i.test(asked.message) ? [{ note: open, words: ' ', start: 0, end: 0 }] : []
  const [first, second, third] = [...pronoun, ...asked.named].filter(({ note }) => note.kind === 'character')
  if (!first || !second || third) return undefined
  const { message } = asked
  const words = cues.wordsOf(message)
  const isCued = recording.test(words)
  const between = (note: Note, other: Note): object => ({ note: asked.name(note), other: asked.name(other) })
  const ends = /\b(?:no longer|any ?more)\b/i.test(message) && !/\b(?:now|but|instead)\b/i.test(message)
  if ((cues.removes(message) && isCued) || (ends && (isCued || labelIn(asked))))
    return settled('set_relationship', { ...between(first.note, second.note), remove: true })
  const label = labelIn(asked)
  // Without a word about records, a request that says more than the tie is a thing to write.
  if (
    label &&
    (isCued || (asked.unexplained(aboutTies, label).length === 0 && !/ (?:not|never) /.test(words)))
  ) {
    const owns = ({ note, words: name, end }: Named): boolean =>
      /^['’]s?\W/.test(message.slice(end)) ||
      (name.endsWith('s ') && !cues.wordsOf([note.title, ...note.aliases].join(' ')).includes(name))
    const isMutual = /[^s]s$/.test(label) || !(owns(first) || owns(second) || / (?:of|to) /.test(words))
    const [subject, object] = owns(first) && !owns(second) ? [second, first] : [first, second]
    return settled('set_relationship', {
      ...between(subject.note, object.note),
      label,
      reverse: isMutual ? undefined : reverseOf(label),
    })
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
    / (?:know(?:s|ing|n|ledge)?|knew|learn(?:s|t|ed|ing)?|(?:find|work|figure)(?:s|ed|ing|d)? (?:\w+ ){0,3}out|found out|discover(?:s|ed|ing)?|reali[sz](?:es|ed|ing)|tells|told|hears?|heard|aware|in on|twigs|believes|mistaken|wrong about) /
  const character = asked.after('tells|told', 'character') ?? asked.all('character')[0]
  const secret = secretIn(asked)
  if (!verb.test(words) && !(secret && asked.all().includes(secret) && recording.test(words)))
    return undefined
  if (!character || !secret)
    return recording.test(words) && character
      ? 'A secret is a note, and I could not tell which one you mean. Create it, or mention it with @.'
      : undefined
  if (/^§ (?:and|&) § /.test(asked.masked(asked.all('character')))) return oneAtATime
  if (/ (?:knows?|learns?|out) (?:that )?§ (?:knows?|knew) /.test(asked.masked(asked.all('character'))))
    return 'What one character knows of another’s knowledge is a secret of its own. Create a note for it first.'
  const [scene, other] = asked.all(...sceneKinds).filter((note) => note !== secret)
  const pair = { character: asked.name(character), secret: asked.name(secret) }
  if (
    cues.removes(asked.order) ||
    / (?:not|never|doesn t|doesnt|didn t|didnt|shouldn t|shouldnt|no longer) (?:\w+ ){0,5}?(?:know|learn|find|discover)(?!.* (?:until|till|before) )/.test(
      words,
    )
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
