import { limits, usesOf, type RecordOf, type Story } from '@inkwarden/protocol'
import { renamedIn, variableKey } from '@inkwarden/protocol/rules'
import { changedFields, withChanges } from '../fields.js'
import type { Merging } from './merging.js'

/* Expressions name their variables, so what one side wrote must follow what the other side renamed. */

type Variable = RecordOf<'variable'>

const expressionFields = ['variable', 'value', 'condition']

function merged({ records }: Merging, id: string): Variable | undefined {
  const record = records.get(id)
  return record?.type === 'variable' ? record : undefined
}

/** A locked chapter's expressions cannot be rewritten, so the variables in them keep their names. */
function keepLockedNames(merging: Merging): void {
  const { main, lockOn } = merging.input
  for (const { id, name } of main.story.all('variable')) {
    const next = merged(merging, id)
    if (!next || variableKey(next.name) === variableKey(name)) continue
    const lock = usesOf(main.story, name).map(lockOn).find(Boolean)
    if (lock === undefined) continue
    merging.ask(next, 'name', `${name}, as the locked “${lock}” has it.`, next.name, ['main'])
    merging.set({ ...next, name })
  }
}

/** Of two variables that would share a name, the branch's gets a number. */
function partNamesakes(merging: Merging): void {
  const all = merging.story.all('variable')
  const isAsIn = ({ records }: Story, { id, name }: Variable): boolean =>
    (records.get(id) as Variable | undefined)?.name === name
  const { main, branch } = merging.input
  const onlyOnMain = all.filter((each) => isAsIn(main.story, each) && !isAsIn(branch.story, each))
  const claimed = new Set(onlyOnMain.map(({ name }) => variableKey(name)))
  const taken = new Set(all.map(({ name }) => variableKey(name)))
  for (const variable of all) {
    if (isAsIn(main.story, variable) || !claimed.has(variableKey(variable.name))) continue
    let name = variable.name
    for (let number = 2; taken.has(variableKey(name)); number++)
      name = `${variable.name.slice(0, limits.variableName - `_${number}`.length)}_${number}`
    taken.add(variableKey(name))
    merging.set({ ...variable, name })
    merging.remarks.push(
      `The branch’s variable “${variable.name}” becomes “${name}”: main has another of that name.`,
    )
  }
}

/** The new names of one side's variables, by the keys that its expressions know them by. */
function renamesOf(merging: Merging, side: Story): Map<string, string> {
  return new Map(
    side.all('variable').flatMap(({ id, name }): [string, string][] => {
      const next = merged(merging, id)?.name ?? name
      return variableKey(next) === variableKey(name) ? [] : [[variableKey(name), next]]
    }),
  )
}

/** Leaves each variable a name of its own, and each expression about the variables that its writer meant. */
export function mendVariables(merging: Merging): void {
  const { main, branch } = merging.input
  keepLockedNames(merging)
  partNamesakes(merging)
  const [fromMain, fromBranch] = [renamesOf(merging, main.story), renamesOf(merging, branch.story)]
  if (fromMain.size + fromBranch.size === 0) return
  for (const record of [...merging.records.values()]) {
    if (record.type !== 'beat' && record.type !== 'edge') continue
    const changes = expressionFields.map((field) => {
      const [source, onMain, onBranch] = [merging, main.story, branch.story].map(
        ({ records }) => (records.get(record.id) as Record<string, string | undefined> | undefined)?.[field],
      )
      const isAgreed = onMain === onBranch
      return [
        field,
        source && !isAgreed ? renamedIn(source, source === onMain ? fromMain : fromBranch) : source,
      ]
    })
    const next = withChanges(record, Object.fromEntries(changes))
    if (changedFields(record, next).length > 0) merging.set(next)
  }
}
