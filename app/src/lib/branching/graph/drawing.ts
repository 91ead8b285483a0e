import type { RecordOf, Script, ScriptFinding, ScriptScene } from '@inkwarden/protocol'
import type { Piece, Point, Tie } from '../../views/graph/board'
import { bowsOf } from '../../views/graph/curves'
import { Floor, layOut, pitch } from './layout'

export interface Drawing {
  /** The chapter's scenes, then those of other chapters that it leads to. */
  pieces: Piece[]
  ties: Tie[]
  findings: ScriptFinding[]
  /** The findings on each scene, those on its beats and edges included, and on each edge. */
  marks: Map<string, ScriptFinding[]>
}

/** Labels are wide, so edges that have them stand this much further apart than plain arrows between the same scenes. */
const labelRoom = 4

export function toneOf(findings: readonly ScriptFinding[] = []): 'danger' | 'warning' | undefined {
  if (findings.length === 0) return undefined
  return findings.some(({ level }) => level === 'error') ? 'danger' : 'warning'
}

/** The least bow that takes an edge round the scenes in its way, as far as a few points along it can tell. */
function detour(floor: Floor, a: Point, b: Point): number {
  const [dx, dy] = [b.x - a.x, b.y - a.y]
  const length = Math.hypot(dx, dy)
  const steps = Math.min(8, Math.round(length / pitch.y))
  const isClear = (bow: number): boolean =>
    Array.from({ length: Math.max(0, steps - 1) }, (_, at) => (at + 1) / steps).every((share) => {
      const lean = (2 * share * (1 - share) * bow) / length
      return !floor.isTaken({ x: a.x + dx * share + dy * lean, y: a.y + dy * share - dx * lean }, -40)
    })
  return [0, 1.5, -1.5, 3, -3].map((columns) => columns * pitch.x).find(isClear) ?? 0
}

function nameOfEdge(script: Script, { from, to, label, condition }: RecordOf<'edge'>): string {
  const [source, target] = [from, to].map((id) => script.scenes.get(id ?? '')?.title)
  return `From ${source} to ${target}${label ? `: ${label}` : ''}${condition ? `, if ${condition}` : ''}`
}

/** A chapter's graph, as a board draws it. */
export function drawingOf(script: Script, chapter: string): Drawing {
  const scenes = script.chapters.get(chapter)?.scenes ?? []
  const edges = scenes.flatMap(({ edges }) =>
    edges.flatMap((edge) => (edge.to ? { ...edge, to: edge.to } : [])),
  )
  const beyond = [...new Set(edges.flatMap(({ to }) => script.scenes.get(to) ?? []))].filter(
    (scene) => scene.chapter !== chapter,
  )

  const targets = new Set(edges.map(({ to }) => to))
  const rank = ({ id, entry }: ScriptScene): number => (entry ? 0 : targets.has(id) ? 2 : 1)
  const places = layOut([
    ...scenes
      .toSorted((a, b) => rank(a) - rank(b))
      .map(({ id, x, y, edges }) => ({
        id,
        at: x === undefined || y === undefined ? undefined : { x, y },
        next: edges.flatMap(({ to }) => to ?? []),
      })),
    ...beyond.map(({ id }) => ({ id, next: [] })),
  ])
  const placeOf = (id: string) => places.get(id) as Point
  const floor = new Floor()
  for (const place of places.values()) floor.add(place)

  const findings = script.findings.filter((finding) => (finding.chapter ?? chapter) === chapter)
  const marks = new Map<string, ScriptFinding[]>()
  for (const finding of findings)
    for (const id of new Set([finding.record, finding.scene ?? finding.record]))
      marks.set(id, [...(marks.get(id) ?? []), finding])

  const [near, apart] = [bowsOf(edges), bowsOf(edges.filter(({ label, condition }) => label ?? condition))]
  const bowOf = (id: string): number =>
    apart.has(id) ? labelRoom * (apart.get(id) ?? 0) : (near.get(id) ?? 0)
  return {
    findings,
    marks,
    pieces: [...scenes, ...beyond].map(({ id, title }) => ({ id, name: title, ...placeOf(id) })),
    ties: edges.map((edge) => ({
      id: edge.id,
      from: edge.from,
      to: edge.to,
      name: nameOfEdge(script, edge),
      labels: edge.label ? [edge.label] : [],
      detail: edge.condition && `if ${edge.condition}`,
      style: 'arrow',
      tone: toneOf(marks.get(edge.id)),
      bow: bowOf(edge.id) + detour(floor, placeOf(edge.from), placeOf(edge.to)),
    })),
  }
}
