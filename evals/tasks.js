/*
 * A task names a book, a request and the note that is open. It passes when plain code finds the right answer, or
 * exactly the right change and no other. `ideal` is the call or answer that a perfect model would give.
 */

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

/** Whatever text the new note is given is accepted. */
const create = (book, open, message, title, kind) => ({
  kind: 'create',
  book,
  open,
  message,
  change: (project, after) => ({ ...project, [title]: { kind, text: after[title]?.text } }),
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
