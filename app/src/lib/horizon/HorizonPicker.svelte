<!-- @component Chooses the release to see the story as of. A story without releases has no choice to make. -->
<script lang="ts">
  import { getProject } from '../project/project.svelte'
  import { Button } from '../ui'
  import { count } from '../wording'
  import { notesByRelease } from './revealed'
  import TagDialog from './TagDialog.svelte'

  let { value = $bindable() }: { value?: string } = $props()
  const project = getProject()
  let tagging = $state(false)

  const releases = $derived(project.story.releases)
  const hidden = $derived(
    value === undefined ? 0 : (notesByRelease(project.story).get(undefined)?.length ?? 0),
  )

  $effect(() => {
    if (value !== undefined && !releases.some(({ id }) => id === value)) value = undefined
  })
</script>

{#if releases.length > 0}
  <div class="row picker">
    <label class="row">
      <span class="hint">As of</span>
      <select bind:value={() => value ?? '', (id) => (value = id || undefined)}>
        <option value="">The whole story</option>
        {#each releases as { id, title } (id)}<option value={id}>{title}</option>{/each}
      </select>
    </label>
    {#if hidden > 0}
      <p class="hint" role="status">
        {count(hidden, 'note')} with no release {hidden === 1 ? 'is' : 'are'} hidden.
      </p>
      {#if project.may('note.release')}
        <Button size="sm" onclick={() => (tagging = true)}>Tag at first mention…</Button>
      {/if}
    {/if}
  </div>
{/if}
{#if tagging}<TagDialog onclose={() => (tagging = false)} />{/if}

<style>
  .picker {
    flex-wrap: wrap;
    gap: var(--space-1) var(--space-3);
  }

  span {
    flex: none;
  }

  select {
    width: auto;
    max-width: 14rem;
    min-height: var(--control-sm);
    padding-block: 0;
    font-size: var(--text-sm);
    text-overflow: ellipsis;
  }
</style>
