/*
 * A task names a book, a request and the note that is open. It passes when plain code finds the right answer, or
 * exactly the right change and no other. `ideal` is the call or answer that a perfect model would give.
 */

/** A project, as a check sees it, is its notes by title, and under this key its other records by id. */
export const otherRecords = '(records)'

const question = (book, message, pattern, ideal, open) => ({
  kind: 'question',
  book,
  message,
  open,
  answer: pattern,
  ideal: { text: ideal },
})

/** Passes when `before` has become `after` and nothing else in the project has changed. */
const edit = (book, open, message, before, after, note = open) => ({
  kind: 'edit',
  book,
  open,
  message,
  change: (project) => ({
    ...project,
    [note]: { ...project[note], text: project[note].text.replace(before, after) },
  }),
  ideal: { calls: [{ name: 'edit_text', arguments: { note, find: before, replace: after } }] },
})

const append = (book, open, message, text, note = open) => ({
  kind: 'append',
  book,
  open,
  message,
  change: (project) => ({ ...project, [note]: { ...project[note], text: `${project[note].text}\n${text}` } }),
  ideal: { calls: [{ name: 'write_text', arguments: { note, text } }] },
})

const rename = (book, open, message, note, title) => ({
  kind: 'rename',
  book,
  open,
  message,
  change: ({ [note]: renamed, ...others }) => ({ ...others, [title]: renamed }),
  ideal: { calls: [{ name: 'update_note', arguments: { note, title } }] },
})

/** Whatever text and details the new note is given is accepted. */
const create = (book, open, message, title, kind) => ({
  kind: 'create',
  book,
  open,
  message,
  change: (project, after) => ({ ...project, [title]: { ...after[title], kind } }),
  ideal: { calls: [{ name: 'create_note', arguments: { title, kind } }] },
})

const trash = (book, open, message, note) => ({
  kind: 'trash',
  book,
  open,
  message,
  change: ({ [note]: _, ...others }) => others,
  ideal: { calls: [{ name: 'trash_note', arguments: { note } }] },
})

const using = (kind, message, name, given, change, open = 'The Crossing') => ({
  kind,
  book: 'sample',
  open,
  message,
  change,
  ideal: { calls: [{ name, arguments: given }] },
})

/** A question that only a tool other than `search` and `read` answers well. */
const inquiry = (message, pattern, ideal) => ({
  ...question('sample', message, pattern, ideal),
  kind: 'inquiry',
})

const setting = (note, fields) => (project, _after, idOf) => ({
  ...project,
  [note]: { ...project[note], ...fields(idOf) },
})

/** One record has been added or changed, and it has these fields. A pattern stands for any wording that it matches. */
const recording = (type, fields) => (project, after, idOf) => {
  const fits = (record) =>
    Object.entries({ type, ...fields(idOf) }).every(([name, wanted]) =>
      wanted instanceof RegExp ? wanted.test(record[name] ?? '') : record[name] === wanted,
    )
  const record = Object.values(after[otherRecords]).find(fits)
  return record && { ...project, [otherRecords]: { ...project[otherRecords], [record.id]: record } }
}

const everywhere = (word, replacement) => (project) =>
  Object.fromEntries(
    Object.entries(project).map(([title, note]) => [
      title,
      'text' in note ? { ...note, text: note.text.replaceAll(word, replacement) } : note,
    ]),
  )

const splitting = (note, firstWords, title) => (project, after) => {
  const { text } = project[note]
  const at = text.indexOf(firstWords)
  return {
    ...project,
    [note]: { ...project[note], text: text.slice(0, at - 1) },
    [title]: { ...after[title], text: text.slice(at) },
  }
}

const one = 'Chapter 1. Mr. Sherlock Holmes'
const four = 'Chapter 4. Sir Henry Baskerville'
const six = 'Chapter 6. Baskerville Hall'
const fifteen = 'Chapter 15. A Retrospection'

export const tasks = [
  question('sample', 'Who keeps the inn?', /Budd/, 'Mrs. Budd.', 'The Crossing'),
  question('sample', 'how many sacks did davy fill', /ninety|\b90\b/i, 'Ninety.', 'The Crossing'),
  question('sample', 'Remind me what Edith gets if the record is clean', /hundred and fifty|150/i, '£150.'),
  edit(
    'sample',
    'The Crossing',
    'her umbrella is black at the start, it should be green',
    'her black umbrella',
    'her green umbrella',
  ),
  edit('sample', 'Seventeen Feet Two', 'Change the mahogany case to oak', 'a mahogany case', 'an oak case'),
  edit(
    'sample',
    'The Crossing',
    'In Gannet Corner make it nine cottages, not eleven',
    'eleven cottages',
    'nine cottages',
    'Gannet Corner',
  ),
  rename('sample', 'The Drum', 'rename this scene to The Paper Witness', 'The Drum', 'The Paper Witness'),
  append(
    'sample',
    'Tea at the Cottage',
    'Add a last line: Hester did not look back.',
    'Hester did not look back.',
  ),
  create(
    'sample',
    'The Crossing',
    'new character: Dr. Alma Finch, the island doctor',
    'Dr. Alma Finch',
    'character',
  ),
  trash('sample', 'The Crossing', 'bin the smugglers note', 'Old idea: smugglers'),
  inquiry(
    'Who knows that Quayle was blind by the end of Gannet Corner?',
    /^(?!.*(Tull|Harbord))(?=.*Edith).*Hester/s,
    'Edith and Hester.',
  ),
  inquiry(
    'any continuity problems with Edith?',
    /\b34\b|\bage\b/i,
    'Her age is given as 34, but she was born in 1896.',
  ),
  using(
    'field',
    'Edith is 30, fix her sheet',
    'update_note',
    { note: 'Edith', properties: { age: 30 } },
    setting('Edith Quayle', () => ({ age: 30 })),
  ),
  using(
    'canon',
    'mark The Drum as canon',
    'set_canon',
    { note: 'The Drum', canon: 'canon' },
    setting('The Drum', () => ({ canon: 'canon' })),
  ),
  using(
    'comment',
    'leave me a comment on the bit about the train: check the timetable',
    'comment',
    { note: 'The Crossing', quote: 'a train at ten past four', text: 'Check the timetable.' },
    recording('comment', (idOf) => ({ note: idOf('The Crossing'), text: /timetable/i })),
  ),
  using(
    'replace',
    'rename Budd to Mossop all through the book',
    'replace_all',
    { find: 'Budd', replace: 'Mossop' },
    everywhere('Budd', 'Mossop'),
  ),
  using(
    'split',
    'split this scene at "It had begun to rain again" and call the rest Two Halves',
    'move_text',
    { note: 'The Crossing', first: 'It had begun to rain again', new_note: 'Two Halves' },
    splitting('The Crossing', 'It had begun to rain again', 'Two Halves'),
  ),
  using(
    'record',
    'Tull is Edith’s godfather, note that',
    'set_relationship',
    { note: 'Tull', other: 'Edith', label: 'godfather', reverse: 'goddaughter' },
    recording('relationship', (idOf) => ({
      from: idOf('Amos Tull'),
      to: idOf('Edith Quayle'),
      label: /godfather/i,
    })),
  ),
  using(
    'record',
    'record that Davy finds out Quayle was blind at the inquest',
    'set_knowledge',
    { character: 'Davy', secret: 'Quayle was blind', scene: 'The Inquest' },
    recording('knowledge', (idOf) => ({
      character: idOf('Davy Roake'),
      secret: idOf('Quayle was blind'),
      scene: idOf('The Inquest'),
      mistaken: false,
    })),
  ),
  using(
    'record',
    'put the funeral on the timeline, 27 Oct 1926',
    'set_event',
    { title: 'The funeral', start: '1926-10-27' },
    recording('event', () => ({ title: /funeral/i, start: /^(1926-10-27|27 Oct(ober)? 1926)/ })),
  ),
  using(
    'record',
    'the north wall thread is resolved in Remarks',
    'set_thread',
    { name: 'The north wall', resolved_in: 'Remarks' },
    recording('thread', (idOf) => ({ id: idOf('The north wall'), resolvedIn: idOf('Remarks') })),
  ),
  using(
    'record',
    'drop the setup about the tablet on the wall',
    'set_setup',
    { name: 'The tablet on the new wall', state: 'dropped' },
    recording('setup', (idOf) => ({ id: idOf('The tablet on the new wall'), state: 'dropped' })),
  ),
  using(
    'record',
    'add a release called December number',
    'set_release',
    { title: 'December number' },
    recording('release', () => ({ title: 'December number' })),
  ),
  using(
    'record',
    'put Davy on the clues canvas',
    'set_canvas',
    { canvas: 'The clues', card: 'Davy Roake' },
    recording('canvasCard', (idOf) => ({ canvas: idOf('The clues'), note: idOf('Davy Roake') })),
  ),

  question('hound', 'What date is engraved on the silver band of the stick?', /1884/, '1884.', one),
  question('hound', 'what was the number of the cab', /2704/, '2704.'),
  question(
    'hound',
    'Which hotel is Sir Henry staying at in London?',
    /Northumberland/,
    'The Northumberland.',
    four,
  ),
  edit(
    'hound',
    one,
    'change the silver-plated coffee-pot to a silver-plated teapot',
    'silver-plated coffee-pot',
    'silver-plated teapot',
  ),
  edit(
    'hound',
    one,
    'Watson should stand on the carpet instead of the hearth-rug',
    'upon the hearth-rug',
    'upon the carpet',
  ),
  edit(
    'hound',
    four,
    'make the baronet about forty years of age',
    'about thirty years of age',
    'about forty years of age',
  ),
  rename('hound', one, 'Retitle chapter 6 "The House on the Moor"', six, 'The House on the Moor'),
  append(
    'hound',
    fifteen,
    'put "We never spoke of it again." at the end of this chapter',
    'We never spoke of it again.',
  ),
  create('hound', one, 'Make a location note called Grimpen Mire', 'Grimpen Mire', 'location'),
  trash('hound', fifteen, 'delete this chapter', fifteen),
]
