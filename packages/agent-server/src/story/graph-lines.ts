import type { BeatDraft, EdgeDraft, Story } from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import { labelOf } from './describe.js'
import { nameOf, noteNamed, notesNamed } from './naming.js'
import { oneNamed } from './record-names.js'

/*
 * Beats and edges written a line each, as a model reads and writes them and as a card shows them.
 *
 *   The tide is out.                       Open the door -> The cellar [if has_key]
 *   Mara: Then we walk.                    -> The causeway
 *   ~ trust = trust + 1
 *   ~ sound Bell
 *   > Warning: narration that would otherwise be read as one of these
 */

/** The lines that say something, without the bullets that a model may put in front of them. It may also escape its line breaks twice. */
export function linesIn(text: string): string[] {
  return text
    .split('\n')
    .flatMap((line) => (/^[>~]/.test(line) ? line : line.split('\\n')))
    .map((line) => line.trim().replace(/^[-*+•] +/, ''))
    .filter(Boolean)
}

export function assetNamed(story: Story, kind: 'image' | 'sound', name: string): string {
  const assets = story.all('asset').filter((asset) => asset.kind === kind)
  const found = oneNamed(story, assets, name)
  if (found) return found.id
  const known = assets.slice(0, 12).map((asset) => `“${asset.name}”`)
  const hint =
    known.length > 0 ? `There is: ${known.join(', ')}.` : 'The writer has uploaded none, so leave it out.'
  throw new InkwardenError('unknown_note', `No ${kind} is called “${name.slice(0, 80)}”. ${hint}`)
}

const speech = /^(?:\*\*)?(?:\[\[)?([^:：]{1,210}?)(?:\]\])?(?:\*\*[:：]|[:：]\*\*(?= )|[:：]) ?(.+)$/su
const looksLikeName = /^\p{Lu}[\p{L}.'’-]*(?: \p{Lu}[\p{L}.'’-]*){0,2}$/u

function speakerNamed(story: Story, name: string): string | undefined {
  const [character, other] = notesNamed(story, name).filter(({ kind }) => kind === 'character')
  if (character) return other ? noteNamed(story, name).id : character.id
  if (!looksLikeName.test(name)) return undefined
  const cast = story.all('note').filter(({ kind }) => kind === 'character')
  const [short, second] = cast.filter(({ title }) => title.split(' ').includes(name))
  if (short && !second) return short.id
  throw new InkwardenError(
    'unknown_note',
    `No character is called “${name}”. Create them with create_note first, or begin the line with > if it is narration.`,
  )
}

export function readBeat(story: Story, line: string): BeatDraft {
  const narration = /^(?:>|narrat(?:or|ion):) *(.+)$/isu.exec(line)?.[1]
  if (narration) return { kind: 'narration', text: narration }
  if (line.startsWith('~')) {
    const [, variable, sign, value] = /^~ *(?:set +)?([^\s=+-]+) *([+-]?)= *(.+)$/su.exec(line) ?? []
    if (variable && value) {
      const operand = /^[\p{L}\p{N}_]+$/u.test(value) ? value : `(${value})`
      return { kind: 'set', variable, value: sign ? `${variable} ${sign} ${operand}` : value }
    }
    const sound = /^~ *sound:? +(.+)$/isu.exec(line)?.[1]
    if (sound) return { kind: 'sound', sound: sound === '?' ? undefined : assetNamed(story, 'sound', sound) }
    throw new InkwardenError(
      'bad_request',
      `Write “${line.slice(0, 60)}” as ~ name = value, or as ~ sound name.`,
    )
  }
  const [, name, text] = speech.exec(line) ?? []
  if (name === '?') return { kind: 'line', text }
  const speaker = name && speakerNamed(story, name.trim())
  if (speaker) return { kind: 'line', speaker, text }
  if (line.includes('->'))
    throw new InkwardenError('bad_request', `“${line.slice(0, 60)}” is an edge, so it belongs in edges.`)
  return { kind: 'narration', text: line }
}

export function beatLine(
  story: Story,
  { kind, text = '', speaker, variable, value, sound }: BeatDraft,
): string {
  if (kind === 'set') return `~ ${variable} = ${value}`
  if (kind === 'sound') return `~ sound ${labelOf(story, sound) || '?'}`
  if (kind === 'narration') return /^[>~*+•-]|[:：]|->|\\n/.test(text) ? `> ${text}` : text
  const note = story.storedNote(speaker)
  return `${note ? nameOf(story, note) : '?'}: ${text}`
}

/** An edge with its target still a name. Without one, it leads nowhere. */
export function readEdge(line: string): Omit<EdgeDraft, 'to'> & { target?: string } {
  const opening = line.search(/\[if /i)
  const closing = line.lastIndexOf(']')
  const conditional = opening >= 0 && closing > opening
  const condition = conditional ? line.slice(opening + 4, closing) : undefined
  const rest = conditional ? line.slice(0, opening) + line.slice(closing + 1) : line
  const [, label, target] = /^(.*)(?:->|→)(.+)$/su.exec(rest)?.map((part) => part.trim()) ?? []
  if (!target)
    throw new InkwardenError(
      'bad_request',
      `Write the edge “${line.slice(0, 60)}” as: choice -> scene [if condition]`,
    )
  return { label: label || undefined, condition, target: target === '?' ? undefined : target }
}

export function edgeLine({ label, to, condition }: EdgeDraft, sceneName: (id: string) => string): string {
  return [label, '->', to ? sceneName(to) : '?', condition && `[if ${condition}]`].filter(Boolean).join(' ')
}
