import type { JsonObject, Message } from './messages.js'

/** A stretch of text that an edit may quote. */
export interface GuidePassage {
  text: string
  /** The arguments that say where it is. */
  arguments: JsonObject
}

/** What a request gives an edit leave to do. */
export interface GuideLeave {
  /** The words that it may bring in, in lower case. */
  words: string[]
  /** Those of them that can only qualify a noun, and so cannot take its place. */
  adjectives?: string[]
  /** It may take out words that the request does not quote. */
  cuts: boolean
  /** It may put words in anywhere. Otherwise, with none taken out, they can only go before a bare noun. */
  inserts?: boolean
  /** It may take out no word at all. */
  onlyInserts?: boolean
}

/** New prose, which the model writes as plain text, a part for each call. It goes in the argument `text`. */
export interface GuideDraft {
  /** How long it should be. */
  words: number
  /** The text that it follows. */
  ending: string
  /** Follows the form's prompt, with `{ending}`, `{words}` and `{subject}` filled in. */
  part: string
  /** Follows the form's prompt, and asks for the subjects of the parts. Without it, each part's is the request. */
  plan?: string
  /** The prompt that asks for the form's schema, if that has any property. */
  naming?: string
  /** Where the later parts go, if the first call creates the place: `argument` is the first call's `from`. */
  next?: { tool: string; argument: string; from: string }
}

/** One kind of change, as a small form for the model to fill in. */
export interface GuideForm {
  tool: string
  /** The whole user message. */
  prompt: string
  /** A JSON Schema for the arguments that the model supplies. If it has none, the model is not asked. */
  schema: JsonObject
  /** Arguments that it has no say in. */
  fixed: JsonObject
  /** For a form with `find` and `replace`: the only text that `find` may come from, likeliest first. */
  passages?: GuidePassage[]
  /** The arguments of the server's own reading of the edit. They are used if the model agrees, or has no edit. */
  guess?: JsonObject
  /** An edit that does more is not made. Absent: the model may word it freely. */
  leave?: GuideLeave
  /** An argument that holds new prose. Sentences copied into it from the examples or the prompt are taken out. */
  prose?: string
  draft?: GuideDraft
  /** Arguments that must be words of the request. If one is not, nothing is changed. */
  said?: string[]
  /** An argument that is left out unless it is words of the request. */
  optional?: string
  /** An argument that must be words of the request. If it is not, the request is taken for the other change named. */
  dictated?: { argument: string; otherwise: string }
}

/** A passage that a question is to be answered from. */
export interface GuideSource {
  text: string
  /** A link to its note. A line of the records has none. */
  link?: string
}

/** Asks for an answer from some passages. */
export interface GuideQuestion {
  prompt: string
  /** Its passages, likeliest first. The answer is shown with the words that bear it out. */
  sources: GuideSource[]
}

/** One thing that is asked for. */
export interface GuideOrder {
  /** The person's own words. */
  request: string
  /** Asks what the request is, from its words alone. Absent when it is `certain`, or can only be a question. */
  sort?: string
  /** The change that its wording leaves no doubt of. */
  certain?: string
  /** Put one after another, until an answer is borne out. Absent when no passage was found, or the server has the answer. */
  questions?: GuideQuestion[]
  /** What to say when there are no `questions`. */
  otherwise: string
  /** By the name that sorting gives. A string is said instead: why that change cannot be made. */
  changes: Record<string, GuideForm | string>
}

/** What lets a weak model answer one request in a few narrow steps. The server makes it, because it knows the story. */
export interface Guide extends GuideOrder {
  /** With `examples`, the same for every request and every step, so that it is read once and then cached. */
  instructions: string
  examples: Message[]
  /** The further orders of a request that gives several. */
  later?: GuideOrder[]
}
