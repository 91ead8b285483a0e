import { limits, references, targetsOf, without, type Note } from '@inkwarden/protocol'
import { placeIn } from '../binder.js'
import type { Merging, SideState } from './merging.js'

/* Two changes that are each sound can together leave a reference dangling, a note inside itself, or one in the trash. */

function toTop(merging: Merging, note: Note, cause: string): void {
  merging.set({ ...note, ...placeIn(merging.input.main.story, note.id, null) })
  merging.remarks.push(`“${note.title}” goes to the top of the binder, because ${cause}.`)
}

/** Mends every dangling reference, and says whether there were any. */
function mendDangling(merging: Merging): boolean {
  const { records, changed, input } = merging
  const isGone = (id: string): boolean => !records.has(id)
  const holders = [...changed]
    .filter(isGone)
    .flatMap((id) => input.main.story.dependants(id).map(({ record }) => record.id))
  let mended = false
  for (const id of new Set([...changed, ...holders])) {
    const record = records.get(id)
    const lost = record
      ? references[record.type].filter((reference) => targetsOf(record, reference).some(isGone))
      : []
    if (!record || lost.length === 0) continue
    mended = true
    if (lost.every(({ whenGone }) => whenGone === 'clear')) merging.set(without(record, isGone))
    else if (record.type === 'note') toTop(merging, record, 'the note that held it has been deleted')
    else {
      merging.remove(id)
      merging.remarks.push(
        `Left out, because what it is about has been deleted: ${merging.describe(record)}.`,
      )
    }
  }
  return mended
}

/** Takes back one of the branch's moves if some note is inside itself or too deep, and says whether it did. */
function mendPlace(merging: Merging): boolean {
  const onMain = (note: Note): Note | undefined => merging.input.main.story.storedNote(note.id)
  const moved = (note: Note): boolean => note.parent !== null && note.parent !== onMain(note)?.parent
  if (![...merging.changed].some((id) => ((note) => note && moved(note))(merging.note(id)))) return false
  for (const start of merging.notes) {
    const chain = [start]
    for (
      let next = merging.note(start.parent);
      next && chain.length <= limits.binderDepth;
      next = merging.note(next.parent)
    )
      chain.push(next)
    const culprit = chain.length > limits.binderDepth ? chain.findLast(moved) : undefined
    if (!culprit) continue
    const before = onMain(culprit)
    if (!before) toTop(merging, culprit, 'the binder would be too deep')
    else {
      merging.set({ ...culprit, parent: before.parent, order: before.order })
      merging.remarks.push(
        `“${culprit.title}” stays where main has it: the two sides’ moves do not fit together.`,
      )
    }
    return true
  }
  return false
}

export function mendReferences(merging: Merging): void {
  while (mendDangling(merging) || mendPlace(merging));
}

/** Makes each note's place in the trash agree with its parent's, from the top down. */
function spreadTrash(merging: Merging): void {
  const { main, branch } = merging.input
  const done = new Set<string>()
  const spread = (note: Note): Note => {
    if (done.has(note.id)) return note
    done.add(note.id)
    const parent = merging.note(note.parent)
    const inherited = parent ? spread(parent).trashedWith : null
    const { id, trashedWith } = note
    const fits =
      trashedWith === null
        ? inherited === null
        : merging.note(trashedWith)?.trashedWith === trashedWith &&
          !(main.touched.has(id) && branch.touched.has(id))
    if (trashedWith === id || trashedWith === inherited || fits) return note
    merging.set({ ...note, trashedWith: inherited })
    return merging.note(id) as Note
  }
  for (const { id } of merging.notes) spread(merging.note(id) as Note)
}

/** The notes that a side has worked on, be it only on what goes to the trash with them, such as a graph or a comment. */
function workedOn({ story, touched }: SideState): Set<string> {
  const ids = new Set([...touched].filter((id) => story.has(id)))
  for (const id of ids) {
    const record = story.records.get(id)
    if (!record || record.type === 'note') continue
    for (const reference of references[record.type].filter(({ whenGone }) => whenGone === 'follow'))
      for (const target of targetsOf(record, reference)) ids.add(target)
  }
  return ids
}

/** Asks about each trashing that would take something which the other side has worked on. */
export function settleTrash(merging: Merging): void {
  const { main, branch } = merging.input
  const asked = new Set<string>()
  const inUse = new Set([...workedOn(main), ...workedOn(branch)])
  for (let again = true; again;) {
    again = false
    spreadTrash(merging)
    const taken = new Map<string, Note[]>()
    for (const note of merging.notes) {
      if (note.trashedWith !== null && !taken.get(note.trashedWith)?.push(note))
        taken.set(note.trashedWith, [note])
    }
    for (const [id, notes] of taken) {
      const root = merging.note(id)
      if (!root || root.trashedWith !== id || asked.has(id)) continue
      const byMain = main.story.storedNote(id)?.trashedWith === id
      const onMain = notes.filter((note) => main.story.has(note.id))
      const locked = onMain.find((note) => note.locked)
      const worked = notes.filter((note) => inUse.has(note.id))
      if (!locked && worked.length === 0) continue
      asked.add(id)
      const titles = worked.map(({ title }) => `“${title}”`).join(', ')
      const kept = locked ? `Kept: “${locked.title}” is locked.` : `Kept, with changes to ${titles}.`
      const [onMainSide, onBranchSide] = byMain ? ['In the trash.', kept] : [kept, 'In the trash.']
      const keeping = byMain ? 'branch' : 'main'
      if (merging.ask(root, 'trash', onMainSide, onBranchSide, locked ? [keeping] : undefined) !== keeping)
        continue
      merging.set({ ...root, trashedWith: null })
      again = true
    }
  }
}
