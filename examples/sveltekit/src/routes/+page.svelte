<script lang="ts">
  import Assistant from './Assistant.svelte'

  let { data } = $props()
  const scenes = $derived(
    data.project?.records
      .filter((record) => record.type === 'note')
      .filter((note) => note.kind === 'scene' && !note.trashedWith),
  )
</script>

<form method="post" action="/sign-in">
  <button name="name" value="Ada">Sign in as Ada</button>
  <button name="name" value="Ben">Sign in as Ben</button>
</form>

<h1>{data.project?.title ?? 'Writing circle'}</h1>

{#if data.project}
  <ul>
    {#each scenes as scene (scene.id)}
      <li>{scene.title}: {scene.status}</li>
    {/each}
  </ul>
  {#key data.project.id}
    <Assistant projectId={data.project.id} stored={data.stored} />
  {/key}
{/if}
