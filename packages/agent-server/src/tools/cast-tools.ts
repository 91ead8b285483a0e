import { InkwardenError } from '@inkwarden/protocol/run'
import { z } from 'zod'
import { counted } from '../story/counted.js'
import { nameKey, noteNamed } from '../story/naming.js'
import { given, givenNote, Name, Remove, setRecord, Words } from './record-changes.js'
import { defineTool } from './tool.js'

export const setRelationship = defineTool({
  name: 'set_relationship',
  description: 'Record what one note is to another.',
  destructive: true,
  input: z.object({
    note: Name,
    other: Name,
    label: Words.describe('What note is to other, such as "mother"'),
    reverse: Words.describe('What other is to note, if it differs'),
    remark: Words,
    remove: Remove,
  }),
  write({ note, other, label, reverse, remark, remove }, story) {
    const [from, to] = [noteNamed(story, note).id, noteNamed(story, other).id]
    if (from === to) throw new InkwardenError('invalid_change', 'A relationship needs two different notes.')
    const between = story
      .referringTo(from, 'relationship')
      .filter((each) => [each.from, each.to].includes(to))
    const labelled = between.find((each) =>
      [each.label, each.reverse].some((own) => own && label && nameKey(own) === nameKey(label)),
    )
    if (!labelled && between.length > (remove && label ? 0 : 1)) {
      const labels = between.map((each) => `“${each.label}”`).join(' and ')
      throw new InkwardenError(
        'ambiguous_note',
        `They have ${counted(between.length, 'relationship')}: ${labels}. Give the label of one.`,
      )
    }
    const existing = labelled ?? between[0]
    const back = given(reverse)
    if (!existing)
      return [
        setRecord(
          'relationship',
          undefined,
          { from, to, label, reverse: back, remark: given(remark) },
          remove,
        ),
      ]
    // A new label makes the old one for the other direction wrong.
    const own = existing.from === from ? existing.label : (existing.reverse ?? existing.label)
    const relabels = Boolean(label) && nameKey(label ?? '') !== nameKey(own)
    const sides =
      relabels || back !== undefined ? { from, to, label: label || own, reverse: back ?? null } : {}
    return [setRecord('relationship', existing, { ...sides, remark: given(remark) }, remove)]
  },
})

export const setKnowledge = defineTool({
  name: 'set_knowledge',
  description: 'Record that a character knows a secret, which is a note.',
  destructive: true,
  input: z.object({
    character: Name,
    secret: Name,
    scene: Words.describe('Where they learn it; none if they always knew'),
    mistaken: z.boolean().optional(),
    remove: Remove,
  }),
  write({ scene, mistaken, remove, ...names }, story) {
    const [character, secret] = [noteNamed(story, names.character).id, noteNamed(story, names.secret).id]
    const known = story
      .referringTo(secret, 'knowledge', 'secret')
      .filter((each) => each.character === character)
    const learnt = givenNote(story, scene)
    // A mistaken belief and the truth learnt in a later scene are two records.
    const existing =
      known.find((each) => each.mistaken === Boolean(mistaken)) ??
      known.find((each) => learnt === undefined || each.scene === (learnt ?? undefined))
    return [
      setRecord(
        'knowledge',
        existing,
        { ...(existing ? {} : { character, secret }), scene: learnt, mistaken },
        remove,
      ),
    ]
  },
})
