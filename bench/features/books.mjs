// The two books that every row is timed on. Both get the same working note and the same kinds of record.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { limits, newId, Story } from '@inkwarden/protocol'
import { modelServer } from '../../test/support/model-server.js'
import { fromRoot } from '../lib/harness.mjs'
import { chaptersOf, writeBook } from '../lib/story-book.mjs'
import { importBook } from './commands.mjs'

export const workingTitle = 'The working note'
export const answer = 'The ferry came in late, and nobody was waiting.'

/** Paragraphs of about 60 words each. */
export const prose = (paragraphs) =>
  Array.from(
    { length: paragraphs },
    (_, index) =>
      `Lamp ${index} burned. ${'The tide ran out over the *flats* and left the boats leaning. '.repeat(5)}`,
  ).join('\n\n')

export const newNote = (note, title, text, kind = 'scene') => ({
  ...{ type: 'note.create', note, parent: null },
  ...{ fields: { kind, title }, text },
})

/** A release for the whole manuscript and the cast, a relationship for each character and a plot cell for each scene. */
function furnishings({ scenes, cast, manuscript }) {
  const record = (of, fields, id = newId()) => ({ type: 'record.create', record: id, of, fields })
  const [release, threads] = [newId(), Array.from({ length: 5 }, () => newId())]
  const commands = [
    record('release', { title: 'First edition', order: 1, ships: manuscript.id }, release),
    { type: 'note.release', releases: Object.fromEntries(cast.slice(0, 3).map(({ id }) => [id, release])) },
    ...threads.map((id, index) => record('thread', { name: `Thread ${index}` }, id)),
    ...cast
      .slice(1)
      .map(({ id }, at) => record('relationship', { from: id, to: cast[at >> 2].id, label: 'kin' })),
    ...scenes.map(({ id }, at) =>
      record('cell', { thread: threads[at % 5], scene: id, text: 'It goes on.' }),
    ),
    ...scenes
      .filter((_, at) => at % 5 === 0)
      .map(({ id }, at) => record('setup', { name: `Clue ${at}`, plantedIn: id })),
  ]
  return { release, commands }
}

async function openBook(server, name, folder, shared) {
  const id = await importBook(server, folder)
  const api = (path, body, method) => server.api(`/projects/${id}${path}`, body, method)

  /** Any number of commands, in as few cards as they fit. Gives the last card. */
  async function send(commands, query = '') {
    const all = [commands].flat()
    let card
    for (let from = 0; from < all.length; from += limits.operationsPerCard)
      card = await api(`/commands${query}`, { commands: all.slice(from, from + limits.operationsPerCard) })
    return card
  }
  const token = async (mode = 'auto') =>
    (await server.api('/connections', { name: 'Benchmark', projectIds: [id], mode })).token

  const story = new Story(new Map((await api('')).records.map((record) => [record.id, record])))
  const scenes = story.scenes.filter(({ kind }) => kind === 'scene')
  const cast = story.binder.map(({ note }) => note).filter(({ kind }) => kind === 'character')
  const manuscript = story.ancestors(scenes[0]).find(({ parent }) => parent === null)
  const { release, commands } = furnishings({ scenes, cast, manuscript })
  const note = newId()
  await send([...commands, newNote(note, workingTitle, `${prose(56)}\n\nThe marker is w0.`)])

  let marker = 0
  return {
    ...{ name, id, server, api, send, token, scenes, cast, manuscript, release, note, ...shared },
    /** Its most often named character. */
    hero: cast[0],
    /** Calls a tool in Auto mode. */
    tool: server.toolsWith(await token()),
    /** Arguments for `edit_text` that change one word of the working note. */
    nextEdit: () => ({ note, find: `marker is w${marker}.`, replace: `marker is w${++marker}.` }),
  }
}

/** `source` is what a writer would import. The novel itself gets 300 linked characters and a date for every scene. */
export async function openBooks(server, novelPath, settings) {
  const sample = fromRoot('../packages/agent-server/sample')
  const novel = join(server.folder, 'Novel')
  writeBook(novel, chaptersOf(readFileSync(novelPath, 'utf8')), 300)

  const model = await modelServer(() => ({ text: answer }))
  const closers = []
  const shared = { ...settings, model, afterSection: (closer) => closers.push(closer) }
  const books = [
    await openBook(server, 'sample', sample, { ...shared, source: sample }),
    await openBook(server, 'novel', novel, { ...shared, source: novelPath }),
  ]
  // Only a tab would call this model, so a desk session stays as it was forked.
  const choice = { provider: 'ollama', baseUrl: model.url, model: 'scripted', guided: false }
  await server.api('/model', { ...choice, guidedReason: 'chosen' }, 'PUT')
  const endSection = () => Promise.all(closers.splice(0).map((closer) => closer()))
  return { books, endSection, close: () => endSection().finally(() => model.close()) }
}
