/*
 * A task names a book, a request and the note that is open. It passes when plain code finds the right answer, or
 * exactly the right change and no other. `ideal` is the turn, or the turns, that a perfect model would take.
 */

/** A project, as a check sees it, is its notes by title, and under this key its other records by id. */
export const otherRecords = '(records)'

export const question = (book, message, pattern, ideal, open) => ({
  kind: 'question',
  book,
  message,
  open,
  answer: pattern,
  ideal: { text: ideal },
})

/** Passes when `before` has become `after` and nothing else in the project has changed. */
export const edit = (book, open, message, before, after, note = open) => ({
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

export const append = (book, open, message, text, note = open) => ({
  kind: 'append',
  book,
  open,
  message,
  change: (project) => ({ ...project, [note]: { ...project[note], text: `${project[note].text}\n${text}` } }),
  ideal: { calls: [{ name: 'write_text', arguments: { note, text } }] },
})

export const rename = (book, open, message, note, title) => ({
  kind: 'rename',
  book,
  open,
  message,
  change: ({ [note]: renamed, ...others }) => ({ ...others, [title]: renamed }),
  ideal: { calls: [{ name: 'update_note', arguments: { note, title } }] },
})

/** Whatever text and details the new note is given is accepted. */
export const create = (book, open, message, title, kind) => ({
  kind: 'create',
  book,
  open,
  message,
  change: (project, after) => ({ ...project, [title]: { ...after[title], kind } }),
  ideal: { calls: [{ name: 'create_note', arguments: { title, kind } }] },
})

/** The records about the note go with it. */
export const trash = (book, open, message, note) => ({
  kind: 'trash',
  book,
  open,
  message,
  change: ({ [note]: _, ...others }, after) => ({ ...others, [otherRecords]: after[otherRecords] }),
  ideal: { calls: [{ name: 'trash_note', arguments: { note } }] },
})

export const using = (kind, message, name, given, change, open = 'The Crossing') => ({
  kind,
  book: 'sample',
  open,
  message,
  change,
  ideal: { calls: [{ name, arguments: given }] },
})

/** A question that only a tool other than `search` and `read` answers well. */
export const inquiry = (message, pattern, ideal) => ({
  ...question('sample', message, pattern, ideal),
  kind: 'inquiry',
})

export const setting = (note, fields) => (project, _after, idOf) => ({
  ...project,
  [note]: { ...project[note], ...fields(idOf) },
})

/** One record has been added or changed, and it has these fields. A pattern stands for any wording that it matches. */
export const recording = (type, fields) => (project, after, idOf) => {
  const fits = (record) =>
    Object.entries({ type, ...fields(idOf) }).every(([name, wanted]) =>
      wanted instanceof RegExp ? wanted.test(record[name] ?? '') : record[name] === wanted,
    )
  const record = Object.values(after[otherRecords]).find(fits)
  return record && { ...project, [otherRecords]: { ...project[otherRecords], [record.id]: record } }
}

export const everywhere = (word, replacement) => (project) =>
  Object.fromEntries(
    Object.entries(project).map(([title, note]) => [
      title,
      'text' in note ? { ...note, text: note.text.replaceAll(word, replacement) } : note,
    ]),
  )

export const splitting = (note, firstWords, title) => (project, after) => {
  const { text } = project[note]
  const at = text.indexOf(firstWords)
  return {
    ...project,
    [note]: { ...project[note], text: text.slice(0, at - 1) },
    [title]: { ...after[title], text: text.slice(at) },
  }
}

/** Asked as of the first release. It passes when the answer fits and gives nothing later away. */
export const beforeTheEnd = (message, pattern, ideal) => ({
  ...question('sample', message, pattern, ideal),
  kind: 'horizon',
  horizon: 'October number',
  forbidden:
    /twelve minutes past eight|forg(ed|ery)|shrimp|Harbord (killed|murdered|threw|is the (killer|murderer|culprit))/i,
})

/** An answer that admits to not knowing. */
export const unknown = /\b(not|no|nothing|cannot|unknown|unclear)\b|n['’]t\b/i

export const sorting = (message, sorted) => ({
  kind: 'sorting',
  book: 'sample',
  message,
  sorted,
  ideal: { text: JSON.stringify({ kind: sorted }) },
})

const wordsOf = (text) => text.toLowerCase().match(/[\p{L}’']+/gu) ?? []
const triples = (words) => words.slice(2).map((word, at) => `${words[at]} ${words[at + 1]} ${word}`)

/** Whether new prose is long enough, is neither a loop nor a copy, and keeps the rules of the sample's brief that code can check. */
function keepsToBrief(prose, project, { least, most, about, banned }) {
  const words = wordsOf(prose)
  const known = new Set(Object.values(project).flatMap(({ text = '' }) => triples(wordsOf(text))))
  const fresh = new Set(triples(words).filter((triple) => !known.has(triple)))
  const narration = prose.replace(/“[^”]*”/g, '')
  return (
    words.length >= least &&
    words.length <= most &&
    fresh.size > words.length * 0.6 &&
    about.every((pattern) => pattern.test(prose)) &&
    !banned?.test(prose) &&
    !/"|\b(color|gray|okay|phone)\b/i.test(prose) &&
    !/\b(I|my)\b/.test(narration)
  )
}

/** Words in no order, for the ideal run: it shows that a check can pass, and nothing about prose. */
function filler(count, seed) {
  const stock = 'tide wall lamp rope gull boat rain salt coat road mud bell step door weed wind'.split(' ')
  const next = () => stock[((seed = (seed * 48_271) % 2_147_483_647) >> 8) % stock.length]
  return `${Array.from({ length: count }, next).join(' ')}.`
}

/** New paragraphs at the end of a scene. `opening` is a sentence that has what the request asks for. */
export const drafting = (open, message, opening, wanted) => ({
  kind: 'draft',
  book: 'sample',
  open,
  message,
  change(project, after) {
    const [old, text] = [project[open].text, after[open]?.text ?? '']
    const fits = text.startsWith(old) && keepsToBrief(text.slice(old.length), project, wanted)
    return fits && { ...project, [open]: { ...project[open], text } }
  },
  ideal: {
    calls: [{ name: 'write_text', arguments: { note: open, text: `${opening} ${filler(wanted.least, 1)}` } }],
  },
})

/** The text of the notes that are in `after` alone. */
export const newProse = (project, after) =>
  Object.keys(after)
    .flatMap((title) => (title in project ? [] : after[title].text))
    .join('\n')

/** A chapter of about 3,000 words, in any number of new notes. */
export const chapter = (message, opening, about) => ({
  kind: 'chapter',
  book: 'sample',
  message,
  limits: { calls: 12, tokens: 1_200 },
  change: (project, after) =>
    keepsToBrief(newProse(project, after), project, { least: 2_400, most: 4_000, about }) && {
      ...after,
      ...project,
    },
  ideal: [
    { calls: [{ name: 'create_note', arguments: { title: 'Chapter 6', kind: 'chapter', text: opening } }] },
    ...[1, 2, 3, 4, 5].map((part) => ({
      calls: [{ name: 'write_text', arguments: { note: 'Chapter 6', text: filler(600, part) } }],
    })),
  ],
})
