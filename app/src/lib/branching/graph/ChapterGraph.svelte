<!-- @component A chapter's scenes on a board, with the findings or the open scene beside it. -->
<script lang="ts">
  import { compile, splitChapter, type ScriptScene } from '@inkwarden/protocol'
  import MoveRight from '@lucide/svelte/icons/move-right'
  import Network from '@lucide/svelte/icons/network'
  import Play from '@lucide/svelte/icons/play'
  import Plus from '@lucide/svelte/icons/plus'
  import Scissors from '@lucide/svelte/icons/scissors'
  import Trash from '@lucide/svelte/icons/trash-2'
  import Variable from '@lucide/svelte/icons/variable'
  import { tick, untrack } from 'svelte'
  import { getProject } from '../../project/project.svelte'
  import { offerUndo } from '../../project/undo'
  import { Button, EmptyState, toastError, type MenuGroups } from '../../ui'
  import type { Point } from '../../views/graph/board'
  import Board from '../../views/graph/Board.svelte'
  import { followHorizon } from '../../views/lens.svelte'
  import { removeRecord, reported } from '../../views/records'
  import Unrevealed from '../../views/Unrevealed.svelte'
  import ViewBar from '../../views/ViewBar.svelte'
  import { count } from '../../wording'
  import FindingMark from '../FindingMark.svelte'
  import { sceneOf } from '../scene/parts'
  import SceneEditor from '../scene/SceneEditor.svelte'
  import { addScene } from '../scenes'
  import { Workshop } from '../workshop.svelte'
  import { drawingOf, toneOf } from './drawing'
  import { sceneSize } from './layout'
  import Overview from './Overview.svelte'
  import SceneCard from './SceneCard.svelte'

  let { noteId }: { noteId: string } = $props()
  const project = getProject()
  const lens = followHorizon(project)
  const workshop = Workshop.of(project)
  const { drafts } = workshop
  /** A large graph opens on its first scenes, at a size that can be read. */
  const mostFitted = 12

  /** What a horizon hides would be reported as missing, and could not be written around. */
  const script = $derived(lens.partial ? { ...compile(lens.story), findings: [] } : compile(lens.story))
  const scenes = $derived(script.chapters.get(noteId)?.scenes ?? [])
  const drawing = $derived(drawingOf(script, noteId))
  const editable = $derived(!lens.partial && project.may('scene.write', noteId))
  const opening = untrack(() => drawing.pieces.toSorted((a, b) => a.y - b.y).slice(0, mostFitted))
  let board: Board | undefined = $state()
  let editor: SceneEditor | undefined = $state()
  let chosen: string | undefined = $state()

  function sceneHere(id: string | undefined): ScriptScene | undefined {
    const scene = script.scenes.get(id ?? '')
    return scene?.chapter === noteId ? scene : undefined
  }
  const open = $derived(sceneHere(chosen))
  /** The open scene says this in place. */
  const unfinished = $derived(drafts.unfinished.find((part) => sceneOf(part) !== open?.id && !lens.partial))

  async function choose(id: string): Promise<void> {
    chosen = id
    await tick()
    board?.reveal(id)
  }

  async function write(scene: string, record?: string): Promise<void> {
    await choose(scene)
    await editor?.focus(record)
  }

  function close(): void {
    board?.reveal(chosen ?? '')?.focus({ preventScroll: true })
    chosen = undefined
  }

  $effect(() => {
    const { sought } = workshop
    if (!sought || project.story.find('graphScene', sought.scene)?.chapter !== noteId) return
    workshop.sought = undefined
    if (sceneHere(sought.scene)) untrack(() => write(sought.scene, sought.record))
  })

  $effect(() => {
    if (project.online) untrack(() => drafts.save())
  })

  async function add(near?: Point): Promise<void> {
    const place = near && { x: Math.round(near.x - sceneSize.x / 2), y: Math.round(near.y - sceneSize.y / 2) }
    const id = await addScene(project, noteId, { title: `Scene ${scenes.length + 1}`, ...place })
    if (id) await choose(id)
    if (id) editor?.rename()
  }

  /** Every scene is pinned where it is drawn, so that moving one never rearranges the others. */
  function move(moved: (Point & { id: string })[]): Promise<boolean> {
    const loose = drawing.pieces.filter(({ id }) => sceneHere(id)?.x === undefined)
    const places = [...loose, ...moved]
      .filter(({ id }) => sceneHere(id))
      .map(({ id, x, y }) => [id, { x: Math.round(x), y: Math.round(y) }])
    return reported(project.send([{ type: 'scene.place', places: Object.fromEntries(places) }]))
  }

  async function tidy(): Promise<void> {
    const places = Object.fromEntries(scenes.map(({ id }) => [id, null]))
    offerUndo('Tidied the graph.', await project.send([{ type: 'scene.place', places }]))
    board?.reveal(scenes[0]?.id ?? '')
  }

  function connect(from: string, to?: string): void {
    if (!sceneHere(from)) return
    const edges = drafts.list('edge', from, lens)
    void write(from, drafts.insert(edges, edges.length, [{ type: 'edge', from, to }])[0])
    void drafts.save()
  }

  async function remove(id: string): Promise<void> {
    if (!sceneHere(id)) return
    await drafts.save()
    const neighbour = drawing.ties.find(({ from, to }) => to === id && from !== id)?.from
    if (await reported(removeRecord(project, id)))
      board?.reveal(neighbour ?? scenes[0]?.id ?? '')?.focus({ preventScroll: true })
  }

  async function split({ id, title }: ScriptScene): Promise<void> {
    await drafts.save()
    const card = await project.send(splitChapter(project.story, id, title))
    offerUndo(`Started a new chapter at “${title}”.`, card)
  }

  function actions(id: string): MenuGroups {
    const scene = editable && sceneHere(id)
    if (!scene) return []
    return [
      [
        { label: 'Connect to…', icon: MoveRight, onselect: () => connect(id) },
        { label: 'Start a new chapter here', icon: Scissors, onselect: () => split(scene).catch(toastError) },
      ],
      [{ label: 'Remove the scene', icon: Trash, danger: true, onselect: () => remove(id) }],
    ]
  }

  const menu = (scene: string): MenuGroups => [
    [
      { label: 'Open', onselect: () => workshop.show({ scene }) },
      { label: 'Play from here', icon: Play, onselect: () => workshop.play(scene) },
    ],
    ...actions(scene),
  ]

  function escape({ key, target, defaultPrevented }: KeyboardEvent): void {
    const listing = target instanceof Element && target.ariaExpanded === 'true'
    if (key === 'Escape' && open && !listing && !defaultPrevented) close()
  }
</script>

<ViewBar>
  {#if editable}<Button size="sm" icon={Plus} onclick={() => add()}>Add scene</Button>{/if}
  {#if scenes[0]}
    {const first = $derived(scenes.find(({ entry }) => entry) ?? scenes[0])}
    <Button size="sm" icon={Play} onclick={() => workshop.play(first?.id)}>Play</Button>
  {/if}
  <Button
    size="sm"
    variant="ghost"
    icon={Variable}
    onclick={() => project.openView('library', { where: 'tab' })}
  >
    Variables, cast, assets
  </Button>
  {#if editable && scenes.some(({ x }) => x !== undefined)}
    <Button size="sm" variant="ghost" icon={Network} onclick={() => tidy().catch(toastError)}>Tidy</Button>
  {/if}
  {#if unfinished}
    <Button
      size="sm"
      variant="ghost"
      onclick={() => workshop.show({ scene: sceneOf(unfinished), record: unfinished.id })}
    >
      <FindingMark level="error" />Not saved in “{script.scenes.get(sceneOf(unfinished))?.title}”
    </Button>
  {/if}
  {#if open && drawing.findings.length > 0}
    <Button size="sm" variant="ghost" style="margin-left: auto" onclick={close}>
      <FindingMark level={toneOf(drawing.findings) === 'danger' ? 'error' : 'warning'} />
      {count(drawing.findings.length, 'finding')}
    </Button>
  {/if}
</ViewBar>

<div class="frame">
  {#if scenes.length === 0 && lens.partial}
    <Unrevealed />
  {:else if scenes.length === 0}
    <EmptyState icon={Network} title="No scenes yet">
      {editable
        ? 'Add the scene that this chapter opens with, then give it choices that lead to others.'
        : 'They will be drawn here as they are written.'}
    </EmptyState>
  {:else}
    <div class={['sides', { open }]}>
      <Board
        bind:this={board}
        label="Scene graph"
        pieces={drawing.pieces}
        ties={drawing.ties}
        opening={opening.length > 0 ? opening.map(({ id }) => id) : undefined}
        {editable}
        {menu}
        onmove={editable ? move : undefined}
        onconnect={connect}
        onopen={(scene, byKeyboard) =>
          byKeyboard || !sceneHere(scene) ? workshop.show({ scene }) : choose(scene)}
        ontie={(id) => write(project.story.find('edge', id)?.from ?? '', id)}
        ondelete={editable ? remove : undefined}
        onspot={editable ? add : undefined}
      >
        {#snippet body(id)}
          {const scene = $derived(script.scenes.get(id))}
          {#if scene}
            <SceneCard
              {scene}
              elsewhere={sceneHere(id) ? undefined : script.chapters.get(scene.chapter)?.note.title}
              findings={drawing.marks.get(id)}
              chosen={id === chosen}
            />
          {/if}
        {/snippet}
      </Board>
      <div class="side" role="presentation" onkeydowncapture={escape}>
        {#if open}
          {#key open.id}
            <SceneEditor
              bind:this={editor}
              scene={open}
              findings={drawing.marks.get(open.id) ?? []}
              readonly={!editable}
              menu={actions(open.id)}
              onclose={close}
            />
          {/key}
        {:else}
          <Overview
            {scenes}
            findings={drawing.findings}
            others={script.findings.filter(({ chapter }) => chapter && chapter !== noteId)}
          />
        {/if}
      </div>
    </div>
  {/if}
</div>

<style>
  .frame {
    flex: 1;
    min-height: 0;
    container-type: inline-size;
  }

  .sides {
    display: grid;
    grid-template: 100% / minmax(0, 1fr) 16rem;
    height: 100%;
  }

  .open {
    grid-template-columns: minmax(0, 1fr) clamp(23rem, 46%, 36rem);
  }

  .sides > :global(.board) {
    min-height: 0;
  }

  .side {
    position: relative;
    overflow-y: auto;
    border-left: 1px solid var(--line);
    scroll-padding-block: var(--space-7);
  }

  @container (width < 38rem) {
    .sides {
      grid-template: minmax(0, 3fr) minmax(0, 2fr) / 100%;
    }

    .open {
      grid-template-rows: minmax(0, 1fr) minmax(0, 4fr);
    }

    .side {
      border-top: 1px solid var(--line);
      border-left: 0;
    }
  }
</style>
