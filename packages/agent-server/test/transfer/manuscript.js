import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { plainText } from '#src/text/index.js'
import { readManuscript } from '#src/transfer/index.js'

/** Writes `files` into a scratch folder and imports `path` within it. */
export async function importFiles(files, path) {
  const folder = mkdtempSync(join(tmpdir(), 'inkwarden-import-'))
  try {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, name)), { recursive: true })
      writeFileSync(join(folder, name), content)
    }
    return await readManuscript(join(folder, path))
  } finally {
    rmSync(folder, { recursive: true })
  }
}

export const importFile = (name, content) => importFiles({ [name]: content }, name)

export const everyNote = (notes) => notes.flatMap((note) => [note, ...everyNote(note.children)])

export const outlineOf = (notes, margin = '') =>
  notes.flatMap(({ fields, children }) => [
    `${margin}${fields.kind}: ${fields.title}`,
    ...outlineOf(children, `${margin}  `),
  ])

export const noteTitled = (seed, title) => everyNote(seed.notes).find(({ fields }) => fields.title === title)

export const paragraphsOf = (note) => note.blocks.map((block) => (block.content ? plainText([block]) : '⁂'))

/** The letters and digits of `source` that cannot be found, in order, in the project's titles and text. */
export function lostFrom(source, seed) {
  const lettersOf = (text) => text.match(/[\p{L}\p{N}]/gu) ?? []
  const notes = everyNote(seed.notes).map(({ fields, blocks }) => `${fields.title} ${plainText(blocks)}`)
  const wanted = lettersOf(source)
  let found = 0
  for (const letter of lettersOf(`${seed.title} ${notes.join(' ')}`)) if (letter === wanted[found]) found++
  return wanted.slice(found).join('')
}
