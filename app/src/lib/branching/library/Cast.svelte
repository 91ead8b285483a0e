<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus'
  import { getNoteActions } from '../../binder/note-actions.svelte'
  import Some from '../../continuity/Some.svelte'
  import { getProject } from '../../project/project.svelte'
  import { Button } from '../../ui'
  import { count } from '../../wording'
  import Portrait from '../Portrait.svelte'
  import { castOf } from '../scene/parts'

  const project = getProject()
  const actions = getNoteActions()
  const cast = $derived(castOf(project.story))

  function open(id: string): void {
    void project.open(id, { where: 'tab' })
    if (!project.panes.narrow) project.showSidebar('details')
  }
</script>

<p class="hint">Every character in the binder is in the cast. Give them a portrait under Details.</p>
<div class="cast">
  <Some items={cast} key={({ id }) => id} first={20}>
    {#snippet row(character)}
      <button class="row" onclick={() => open(character.id)}>
        <span class="face"><Portrait {character} /></span>
        <span class="name truncate">{character.title}</span>
        <span class="hint">
          {count(project.story.referringTo(character.id, 'beat').length, 'line')} · on stage in
          {count(project.story.referringTo(character.id, 'graphScene').length, 'scene')}
        </span>
      </button>
    {/snippet}
  </Some>
</div>
{#if project.may('note.create')}
  <div>
    <Button size="sm" icon={Plus} onclick={() => actions.create('character')}>Add a character</Button>
  </div>
{/if}

<style>
  .cast {
    margin-inline: calc(-1 * var(--space-2));
  }

  button {
    width: 100%;
    padding: var(--space-1) var(--space-2);
    border-radius: var(--radius);
    text-align: left;
  }

  button:hover {
    background: var(--hover);
  }

  .face {
    flex: 0 0 2rem;
    border-radius: 50%;
  }

  .name {
    flex: 1;
  }
</style>
