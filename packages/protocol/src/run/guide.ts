import type { JsonObject, Message } from './messages.js'

/** A stretch of text that an edit may quote. */
export interface GuidePassage {
  text: string
  /** The arguments that say where it is. */
  arguments: JsonObject
}

/** One kind of change, as a small form for the model to fill in. */
export interface GuideForm {
  tool: string
  /** The whole user message. */
  prompt: string
  /** A JSON Schema for the arguments that the model supplies. */
  schema: JsonObject
  /** Arguments that it has no say in. */
  fixed: JsonObject
  /** For a form with `find` and `replace`: the only text that `find` may come from, likeliest first. */
  passages?: GuidePassage[]
  /** An argument that holds new prose. Sentences copied into it from the examples or the prompt are taken out. */
  prose?: string
  /** An argument that must be words of the request. If it is not, the request is taken for the other change named. */
  dictated?: { argument: string; otherwise: string }
}

/** What lets a weak model answer one request in a few narrow steps. The server makes it, because it knows the story. */
export interface Guide {
  /** The person's own words. */
  request: string
  /** With `examples`, the same for every request and every step, so that it is read once and then cached. */
  instructions: string
  examples: Message[]
  /** Asks what the request is, from its words alone. Absent when it can only be a question. */
  sort?: string
  /** Asks for an answer from passages. Absent when none was found. */
  question?: string
  /** What to say when there is no `question`. */
  otherwise: string
  /** By the name that sorting gives. A string is said instead: why that change cannot be made. */
  changes: Record<string, GuideForm | string>
}
