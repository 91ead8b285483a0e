/** A note without a release, and the earliest one in which the manuscript names it. */
export interface FirstMention {
  note: string
  release: string
  /** The scene or chapter that names it. */
  scene: string
}

export interface HorizonRoutes {
  /** In reading order of the notes. It changes nothing: `note.release` applies those that a person picks. */
  'GET /api/projects/:project/first-mentions': { reply: FirstMention[] }
  /** By note, the words that a release has revealed. */
  'GET /api/projects/:project/releases/:release/words': { reply: Record<string, number> }
}
