<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus'
  import Shuffle from '@lucide/svelte/icons/shuffle'
  import Waypoints from '@lucide/svelte/icons/waypoints'
  import { kindIcons } from '../../binder/kinds'
  import { getNoteActions } from '../../binder/note-actions.svelte'
  import Factions from '../../details/Factions.svelte'
  import { changeMembership } from '../../details/memberships'
  import { Preference } from '../../preference.svelte'
  import { getProject } from '../../project/project.svelte'
  import { Button, Dialog, IconButton, type MenuGroups } from '../../ui'
  import { figure } from '../../wording'
  import NotePicker from '../fields/NotePicker.svelte'
  import RecordDialog from '../fields/RecordDialog.svelte'
  import type { Point } from '../graph/board'
  import Board from '../graph/Board.svelte'
  import { getLens } from '../lens.svelte'
  import type { Changes } from '../records'
  import Vacant from '../Vacant.svelte'
  import ViewBar from '../ViewBar.svelte'
  import { layOut } from './layout'
  import { coreOf, webOf } from './web'

  const project = getProject()
  const actions = getNoteActions()
  const lens = getLens()
  const editable = $derived(project.may('record.create'))
  let chosen: string | undefined = $state()
  let factions = $state(true)
  let editing: { record?: { id: string }; preset?: Changes } | undefined = $state.raw()
  let joining: string | undefined = $state()
  /** More than this many names cannot be read at once. */
  const mostLegible = 24
  let everyone = $state(false)
  let tidyings = $state(0)

  /** How this person has arranged the whole map. It is no part of the story. */
  const arranged = new Preference<Record<string, Point>>(`map:${project.id}`, {})
  const focus = $derived(lens.story.findNote(chosen)?.id)
  const whole = $derived(webOf(lens.story, { focus, factions }))
  const crowded = $derived(!focus && whole.notes.length > mostLegible)
  const web = $derived(crowded && !everyone ? coreOf(whole, mostLegible) : whole)
  const member = $derived(lens.story.findNote(joining))

  /** Where the notes of this arrangement have been drawn, so that none moves when another arrives. */
  let drawn = { scene: '', places: new Map<string, Point>() }
  const scene = $derived(`${focus} ${everyone} ${tidyings}`)
  let moves = $state(0)

  const pieces = $derived.by(() => {
    void moves
    if (drawn.scene !== scene)
      drawn = { scene, places: new Map(focus ? [[focus, { x: 0, y: 0 }]] : Object.entries(arranged.value)) }
    const places = layOut(
      web.notes.map(({ id }) => id),
      web.ties,
      drawn.places,
    )
    for (const [id, place] of places) drawn.places.set(id, place)
    return web.notes.map(({ id, title }) => ({ id, name: title, x: 0, y: 0, ...places.get(id) }))
  })

  function move(moved: (Point & { id: string })[]): void {
    for (const { id, x, y } of moved) drawn.places.set(id, { x, y })
    if (!focus) arranged.value = Object.fromEntries(drawn.places)
    moves++
  }

  function tidy(): void {
    if (!focus) arranged.value = {}
    tidyings++
  }

  /** A character and a faction are first tied by membership. */
  function connect(from: string, to: string): void {
    const ends = [from, to].map((id) => lens.story.note(id))
    const [character, faction] = ['character', 'faction'].map((kind) =>
      ends.find((note) => note.kind === kind),
    )
    if (character && faction && !character.factions?.includes(faction.id))
      void changeMembership(actions, character, faction, true)
    else editing = { preset: { from, to } }
  }

  function openTie(id: string): void {
    if (lens.story.has(id)) editing = { record: { id } }
    else joining = web.ties.find((tie) => tie.id === id)?.from
  }

  function menu(id: string): MenuGroups {
    const kind = lens.story.findNote(id)?.kind
    return [
      [
        { label: 'Open', onselect: () => project.open(id, { where: 'tab' }) },
        id === focus
          ? { label: 'Leave the focus', onselect: () => (chosen = undefined) }
          : { label: 'Focus', onselect: () => (chosen = id) },
      ],
      [
        editable && { label: 'Add a relationship…', onselect: () => (editing = { preset: { from: id } }) },
        editable && kind === 'character' && { label: 'Factions…', onselect: () => (joining = id) },
        editable && kind === 'faction' && { label: 'Members…', onselect: () => (joining = id) },
      ],
    ]
  }
</script>

<ViewBar title="Relationships">
  {#if editable}
    <Button size="sm" icon={Plus} onclick={() => (editing = { preset: { from: focus } })}>
      Add relationship
    </Button>
  {/if}
  <NotePicker
    aria-label="Focus on"
    placeholder="Focus on…"
    kinds={['character', 'faction']}
    likely={[]}
    value={focus}
    onchoose={(id) => (chosen = id)}
  />
  <label class="row">
    <input type="checkbox" bind:checked={factions} /> Factions <span class="dashes"></span>
  </label>
  <IconButton icon={Shuffle} label="Arrange afresh" onclick={tidy} />
</ViewBar>

{#if pieces.length > 0}
  {#key `${scene} ${project.horizon}`}
    <Board
      label="Relationship map"
      {pieces}
      ties={web.ties}
      {editable}
      {menu}
      onmove={move}
      onconnect={connect}
      ontie={openTie}
    >
      {#snippet body(id)}
        {const note = $derived(lens.story.findNote(id))}
        {#if note}
          {const Icon = $derived(kindIcons[note.kind])}
          <div class={['note row', note.kind, note.tier, { focus: id === focus }]}>
            <Icon size={15} />
            <div>
              <p class="name truncate">{note.title}</p>
              {#if note.kind === 'character' && note.role}<p class="role truncate">{note.role}</p>{/if}
            </div>
          </div>
        {/if}
      {/snippet}
    </Board>
  {/key}
  {#if crowded}
    <p class="crowd row hint">
      {everyone
        ? `All ${figure(whole.notes.length)} are shown.`
        : `The ${mostLegible} most central of ${figure(whole.notes.length)}. Focus on anyone to see all their ties.`}
      <Button size="sm" onclick={() => (everyone = !everyone)}>{everyone ? 'Show fewer' : 'Show all'}</Button>
    </p>
  {/if}
{:else}
  <Vacant icon={Waypoints} title="Nobody to map yet">
    {editable
      ? 'Add a relationship, and name two characters in it. Any that are missing can be created there.'
      : 'Characters and their relationships will be drawn here.'}
  </Vacant>
{/if}

{#if editing}<RecordDialog of="relationship" {...editing} onclose={() => (editing = undefined)} />{/if}
{#if member}
  <Dialog title={member.title} onclose={() => (joining = undefined)}>
    <Factions note={member} />
    {#snippet actions()}<Button variant="primary" onclick={() => (joining = undefined)}>
        Done
      </Button>{/snippet}
  </Dialog>
{/if}

<style>
  label {
    gap: var(--space-1);
    color: var(--ink-soft);
  }

  .crowd {
    justify-content: space-between;
    padding: var(--space-2) var(--space-4);
    border-top: 1px solid var(--line);
    background: var(--panel);
  }

  .dashes {
    width: 1.25rem;
    border-top: 1px dashed var(--ink-faint);
  }

  .note {
    max-width: 12rem;
    padding: var(--space-2) var(--space-3);
    border: 1px solid var(--line-strong);
    border-radius: inherit;
    background: var(--raised);
    color: var(--ink-faint);
  }

  .note div {
    min-width: 0;
  }

  .note:not(.character) {
    border-style: dashed;
    background: var(--panel);
  }

  .main {
    border-color: var(--ink-faint);
  }

  .note.focus {
    border-color: var(--accent);
    background: var(--accent-soft);
  }

  .name {
    color: var(--ink);
    font: 500 var(--text-md) / 1.4 var(--font-book);
  }

  .main .name {
    font-weight: 650;
  }

  .role {
    font-size: var(--text-xs);
  }
</style>
