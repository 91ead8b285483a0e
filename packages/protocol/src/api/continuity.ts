export const findingLevels = ['contradiction', 'warning', 'note'] as const
export type FindingLevel = (typeof findingLevels)[number]

/** Gravest first. */
export const continuityRules = {
  'after-death': { level: 'contradiction', title: 'Present after death' },
  'two-places': { level: 'contradiction', title: 'In two places at once' },
  'before-birth': { level: 'warning', title: 'Present before birth' },
  'life-dates': { level: 'warning', title: 'Age and dates disagree' },
  'thread-resolved': { level: 'warning', title: 'Thread goes on after it is resolved' },
  'secret-too-early': { level: 'warning', title: 'Secret not yet learned' },
  'payoff-first': { level: 'warning', title: 'Payoff before its planting' },
  'outside-canon': { level: 'warning', title: 'Link out of the canon' },
  'later-release': { level: 'warning', title: 'Link to a later release' },
  'open-setup': { level: 'note', title: 'Setup still open' },
  'unreadable-date': { level: 'note', title: 'Date cannot be read' },
} as const satisfies Record<string, { level: FindingLevel; title: string }>
export type ContinuityRule = keyof typeof continuityRules

/** Something in the story that does not agree with something else. */
export interface Finding {
  /** The same for as long as the slip stands, whatever happens to titles and counts. */
  key: string
  rule: ContinuityRule
  level: FindingLevel
  /** One sentence. */
  message: string
  /** The notes involved. */
  notes: string[]
  /** The setups, threads, events and releases that the message names. */
  records: string[]
  /** On the last finding of a list that was cut short: how many were left out. */
  more?: number
}

/** What the rules need filled in: what is counted, then what is said of one and of several. */
const measures = {
  date: ['scene', 'is dated', 'are dated'],
  time: ['scene', 'has an hour', 'have an hour'],
  location: ['scene', 'has a location', 'have a location'],
  viewpoint: ['scene', 'has a viewpoint', 'have a viewpoint'],
  cast: ['scene', 'links to a character', 'link to a character'],
  born: ['character', 'has a birth date', 'have a birth date'],
} as const

/** How many of the scenes, or of the characters, give the rules one thing to work with. */
export interface Coverage {
  measure: keyof typeof measures
  total: number
  /** The notes that do not. */
  lacking: string[]
}

/** Such as `3 of 84 scenes are dated`. */
export function describeCoverage({ measure, total, lacking }: Coverage): string {
  const [noun, one, several] = measures[measure]
  const count = total - lacking.length
  const share = `${count.toLocaleString('en')} of ${total.toLocaleString('en')}`
  return `${share} ${noun}${total === 1 ? '' : 's'} ${count === 1 || total === 1 ? one : several}`
}

export interface ContinuityReport {
  /** Gravest first, then in reading order. */
  findings: Finding[]
  /** The rules that found more than is listed. */
  cutShort: ContinuityRule[]
  coverage: Coverage[]
}

/** A sentence that names a note. */
export interface Citation {
  /** The note that holds the sentence. */
  from: string
  to: string
  block?: string
  sentence: string
  /** Where in `sentence` the name is. */
  start: number
  end: number
}

/** A name in the text that is not a link. */
export interface Mention extends Citation {
  /** Several notes go by that name, so it is linked only in a block that a person picks. */
  ambiguous: boolean
}

/** The places where one note names another. */
export interface CitationGroup<Of extends Citation = Citation> {
  from: string
  to: string
  count: number
  /** The first few, one for each sentence. */
  first: Of[]
}

export interface MentionGroup extends CitationGroup<Mention> {
  /** How many of them are not ambiguous. */
  certain: number
}

export interface NoteLinks {
  incoming: CitationGroup[]
  outgoing: CitationGroup[]
  /** Where other notes name this one without a link, and where it names them. */
  mentionedIn: MentionGroup[]
  mentions: MentionGroup[]
}

/** A note that the book names without a link. */
export interface Mentioned {
  note: string
  count: number
  /** The notes that hold its mentions, the ambiguous ones apart. */
  linkableIn: string[]
}

/** A scene in which a character is present, or learns something. */
export interface SheetRow {
  scene: string
  /** Absent: they only learn something there. */
  presence?: 'viewpoint' | 'linked'
  /** As it was typed. */
  date?: string
  /** Such as `24`, or `23–24` where the dates leave it open. */
  age?: string
  place?: string
  /** The knowledge records that hold by the end of the scene, and those of them that it brings. */
  knows: string[]
  learns: string[]
}

/** `asOf` is a release's id. */
type Horizon = { asOf?: string }

export interface ContinuityRoutes {
  'GET /api/projects/:project/continuity': { query: Horizon; reply: ContinuityReport }
  'GET /api/projects/:project/mentions': { query: Horizon; reply: Mentioned[] }
  'GET /api/projects/:project/notes/:note/links': { query: Horizon; reply: NoteLinks }
  'GET /api/projects/:project/notes/:note/sheet': { query: Horizon; reply: SheetRow[] }
}
