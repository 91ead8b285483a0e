// Turns a novel into a folder of Markdown with all that the continuity check feeds on.
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

const capitalised = /(?<![\p{L}’'])\p{Lu}\p{Ll}{2,}(?!\p{L})/gu
const hour = 3_600_000
const storyDate = (hours) =>
  new Date(Date.UTC(1805, 6, 1) + hours * hour).toISOString().slice(0, 16).replace('T', ' ')

/** The texts under a plain-text novel's CHAPTER headings, with their lines rejoined. */
export function chaptersOf(novel) {
  return novel
    .replaceAll('\r', '')
    .split(/^CHAPTER .*$/m)
    .slice(1)
    .map((text) =>
      text
        .trim()
        .replace(/(?<!\n)\n(?!\n) */g, ' ')
        .replace(/^ +/gm, ''),
    )
}

/** The commonest words that are only ever written with a capital. */
function commonestNames(text, count) {
  const lowerCase = new Set(text.match(/(?<!\p{L})\p{Ll}+/gu))
  const uses = new Map()
  for (const word of text.match(capitalised))
    if (!lowerCase.has(word.toLowerCase())) uses.set(word, (uses.get(word) ?? 0) + 1)
  return [...uses.keys()].sort((a, b) => uses.get(b) - uses.get(a)).slice(0, count)
}

/**
 * Every chapter becomes a scene with a date, an hour, a place and a viewpoint, and every mention of a character a link.
 * Every third scene runs on into the next, and one character in ten dies on the way. Returns how many links there are.
 */
export function writeBook(folder, chapters, characters) {
  const names = commonestNames(chapters.join('\n'), characters)
  const cast = new Set(names)
  const places = Math.ceil(characters / 10)
  let links = 0
  function write(part, index, fields, text = '') {
    mkdirSync(join(folder, part), { recursive: true })
    const front = Object.entries(fields).map(([name, value]) => `${name}: ${value}\n`)
    writeFileSync(
      join(folder, part, `${String(index).padStart(4, '0')}.md`),
      `---\n${front.join('')}---\n\n${text}\n`,
    )
  }

  chapters.forEach((text, index) => {
    const fields = {
      ...{ title: `Scene ${index + 1}`, kind: 'scene', canon: 'canon', viewpoint: names[index % 5] },
      ...{
        date: storyDate(index * 48),
        duration: index % 3 ? '2 hours' : '3 days',
        location: `Place ${index % places}`,
      },
    }
    const linked = text.replace(capitalised, (word) => (cast.has(word) && ++links ? `[[${word}]]` : word))
    write('1 Manuscript', index, fields, linked)
  })
  names.forEach((title, index) => {
    const died = index % 10 === 9 && { died: storyDate(((index * 7) % chapters.length) * 48) }
    write('2 Cast', index, { title, kind: 'character', born: 1740 + (index % 60), ...died })
  })
  for (let index = 0; index < places; index++)
    write('3 Places', index, { title: `Place ${index}`, kind: 'location' })
  return { names, links }
}
