/** Something in the story that does not agree with something else. */
export interface Finding {
  rule: string
  level: 'contradiction' | 'warning' | 'note'
  /** One sentence. */
  message: string
  /** The notes involved. */
  notes: string[]
}

export interface ContinuityRoutes {}
