import { stemmer } from 'stemmer'
import { partsOfSpeech, sensesOf, type PartOfSpeech, type SenseId } from './wordnet.js'

/* The forms of an English word. A word of another language is its own only form. */

const irregular = new Map(
  `bear bore born borne birth,become became,begin began begun,bend bent,bind bound,bite bitten,bleed bled,blow blew blown,
  break broke broken,bring brought,build built,burn burnt,buy bought,catch caught,child children,choose chose chosen,
  come came,creep crept,deal dealt,die dying dead death,dig dug,draw drew drawn,dream dreamt,drink drank drunk,
  drive drove driven,eat ate eaten,fall fell fallen,feed fed,feel felt,fight fought,find found,flee fled,fly flew flown,
  foot feet,forget forgot forgotten,forgive forgave forgiven,freeze froze frozen,get got gotten,give gave given,
  go went gone goes,goose geese,grow grew grown,hang hung,hear heard,hide hid hidden,hold held,keep kept,kneel knelt,
  knife knives,know knew known,lay laid,lead led,learn learnt,leave left,lend lent,light lit,lose lost,make made,man men,
  mean meant,meet met,mouse mice,pay paid,ride rode ridden,ring rang rung,rise risen,run ran,say said,see saw seen,
  seek sought,sell sold,send sent,shake shook shaken,shine shone,shoot shot,sing sang sung,sink sank sunk,sit sat,
  sleep slept,speak spoke spoken,spend spent,stand stood,steal stole stolen,stick stuck,strike struck,swear swore sworn,
  swim swam swum,take took taken,teach taught,tear tore torn,tell told,thief thieves,think thought,throw threw thrown,
  tooth teeth,understand understood,wake woke woken,wear wore worn,weep wept,wife wives,win won,woman women,
  write wrote written`
    .split(/,\s*/)
    .flatMap((row) => {
      const [base = '', ...forms] = row.split(' ')
      return forms.map((form) => [form, base] as const)
    }),
)

/** The same for every form of a folded word. */
export const keyOf = (word: string): string => stemmer(irregular.get(word) ?? word)

const endings: Record<PartOfSpeech, [ending: RegExp, base: string][]> = {
  n: [
    [/s$/, ''],
    [/es$/, ''],
    [/ies$/, 'y'],
    [/men$/, 'man'],
  ],
  v: [
    [/s$/, ''],
    [/ie[sd]$/, 'y'],
    [/(?:e[sd]|ing)$/, 'e'],
    [/(?:e[sd]|ing)$/, ''],
    [/(.)\1(?:ed|ing)$/, '$1'],
  ],
  a: [
    [/e(?:r|st)$/, ''],
    [/e(?:r|st)$/, 'e'],
    [/(.)\1e(?:r|st)$/, '$1'],
    [/ie(?:r|st)$/, 'y'],
  ],
  r: [],
}

/** The senses of a word in any form, commonest first. */
export function meaningsOf(word: string, part: PartOfSpeech): SenseId[] {
  const bases = [
    irregular.get(word) ?? word,
    ...endings[part].map(([ending, base]) => word.replace(ending, base)),
  ]
  // “Paintings” is first of all more than one painting, though it has an entry of its own.
  const lemmas = part === 'n' && /[^s]s$/.test(word) ? [...bases.slice(1), word] : [...bases, word]
  return [...new Set(lemmas)].flatMap((lemma) => sensesOf(lemma, part))
}

export const partsOf = (word: string): PartOfSpeech[] =>
  partsOfSpeech.filter((part) => meaningsOf(word, part).length > 0)
