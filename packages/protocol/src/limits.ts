/** Every size and count that the server enforces. Lengths are in UTF-16 code units. */
export const limits = {
  title: 200,
  synopsis: 2_000,
  /** Tags, aliases or properties on one note. */
  labels: 100,
  propertyValue: 10_000,
  comment: 10_000,
  binderDepth: 32,
  /** In one project, with its trash. Notes are records too. */
  notes: 10_000,
  records: 200_000,
  /** One note's text as Yjs encodes it, and the items in that. A plain paragraph is six. */
  noteBytes: 16 * 2 ** 20,
  notePieces: 500_000,
  /** In one message on a note's socket. */
  updatePieces: 200_000,
  /** For one person, in one process. */
  sockets: 100,
  /** In any JSON from outside. */
  jsonValues: 100_000,
  jsonDepth: 64,
  /** In one run's transcript. */
  runEvents: 200_000,
  runCharacters: 10_000_000,
  message: 8_000,
  mentions: 12,
  selection: 12_000,
  chatMessages: 60,
  brief: 6_000,
  operationsPerCard: 8,
  /** Text in one command. */
  writeCharacters: 60_000,
  editsPerCall: 60,
  notesBeforeAsking: 5,
  cardHours: 24,
  modelCalls: { ask: 16, suggest: 30, auto: 40 },
  jobSteps: 40,
  jobsShown: 4,
  /** What the desk may spend after each thing the writer says. */
  deskPhases: 10,
  deskCalls: 200,
  outlineLines: 250,
  outlineSynopsis: 140,
  searchHits: 10,
  searchHitsMost: 30,
  pageCharacters: 6_000,
  /** In a branching story. Beats and edges are counted in one command. */
  beats: 500,
  edges: 100,
  beatCharacters: 5_000,
  expressionCharacters: 500,
  expressionDepth: 16,
  variableName: 60,
  variableNumber: 1_000_000_000,
  /** A token's calls form one run until it has been idle this long. */
  connectionIdleMinutes: 10,
} as const
