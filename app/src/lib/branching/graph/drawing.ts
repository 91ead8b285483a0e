import type { RecordOf, Script, ScriptFinding, ScriptScene } from '@inkwarden/protocol'
import type { Piece, Point, Tie } from '../../views/graph/board'
import { layOut } from './layout'
import { routesOf } from './routes'

export interface Drawing {
  /** The chapter's scenes, then those of other chapters that it leads to. */
  pieces: Piece[]
  ties: Tie[]
  findings: ScriptFinding[]
  /** The findings on each scene, those on its beats and edges included, and on each edge. */
  marks: Map<string, ScriptFinding[]>
}

export function toneOf(findings: readonly ScriptFinding[] = []): 'danger' | 'warning' | undefined {
  if (findings.length === 0) return undefined
  return findings.some(({ level }) => level === 'error') ? 'danger' : 'warning'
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

  const findings = script.findings.filter((finding) => (finding.chapter ?? chapter) === chapter)
  const marks = new Map<string, ScriptFinding[]>()
  for (const finding of findings)
    for (const id of new Set([finding.record, finding.scene ?? finding.record]))
      marks.set(id, [...(marks.get(id) ?? []), finding])

  const routes = routesOf(edges, places)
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
      ...routes.get(edge.id),
    })),
  }
}
