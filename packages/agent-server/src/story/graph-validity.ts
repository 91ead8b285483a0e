import { fits, type BranchingType, type RecordOf, type Story } from '@inkwarden/protocol'
import { literalOf, variableKey } from '@inkwarden/protocol/rules'

type Touches = (...fields: string[]) => boolean

/** A speaker or a sound may be missing, as it is once its note or asset has gone. The compiler reports that. */
const beatFields = {
  narration: { needs: ['text'], may: [] },
  line: { needs: ['text'], may: ['speaker'] },
  set: { needs: ['variable', 'value'], may: [] },
  sound: { needs: [], may: ['sound'] },
} satisfies Record<string, { needs: string[]; may: string[] }>

function beatRule(beat: RecordOf<'beat'>): string | undefined {
  const { needs, may } = beatFields[beat.kind]
  const own: string[] = [...needs, ...may]
  const missing = needs.find((field) => !(field in beat))
  if (missing) return `A ${beat.kind} beat needs its ${missing}.`
  const foreign = ['text', 'speaker', 'variable', 'value', 'sound'].find(
    (field) => field in beat && !own.includes(field),
  )
  return foreign && `A ${beat.kind} beat has no ${foreign}.`
}

/** Another variable of the same name. */
export function namesakeOf(
  story: Story,
  { id, name }: RecordOf<'variable'>,
): RecordOf<'variable'> | undefined {
  return story
    .all('variable')
    .find((other) => other.id !== id && variableKey(other.name) === variableKey(name))
}

function variableRule(story: Story, variable: RecordOf<'variable'>, touches: Touches): string | undefined {
  const { name, kind, choices, initial } = variable
  if (touches('name') && namesakeOf(story, variable)) return `There is already a variable called “${name}”.`
  if ((kind === 'choice') !== (choices !== undefined))
    return choices
      ? `A ${kind} variable has no list of choices.`
      : 'A choice variable needs its list of choices.'
  if (choices && new Set(choices).size < choices.length) return 'A list of choices must not hold one twice.'
  if (initial === undefined || fits(variable, initial)) return undefined
  return `“${name}” is ${choices ? `one of ${choices.join(', ')}` : `a ${kind}`}, so it cannot start as ${literalOf(initial)}.`
}

/** Why a command may not leave a record of a branching story like this. */
export function graphRule(
  story: Story,
  record: RecordOf<BranchingType>,
  touches: Touches,
): string | undefined {
  const wrongAsset = (field: string, id: string | undefined, kind: 'image' | 'sound'): string | undefined => {
    const asset = touches(field) ? story.find('asset', id) : undefined
    return asset && asset.kind !== kind
      ? `“${asset.name}” is no ${kind}, and “${field}” takes one.`
      : undefined
  }
  switch (record.type) {
    case 'graphScene':
      return wrongAsset('backdrop', record.backdrop, 'image') ?? wrongAsset('music', record.music, 'sound')
    case 'beat':
      return (
        (touches('kind', 'text', 'speaker', 'variable', 'value', 'sound') ? beatRule(record) : undefined) ??
        wrongAsset('sound', record.sound, 'sound')
      )
    case 'variable':
      return touches('name', 'kind', 'choices', 'initial') ? variableRule(story, record, touches) : undefined
    case 'edge':
      return undefined
  }
}
