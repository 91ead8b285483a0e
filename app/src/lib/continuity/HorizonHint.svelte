<!-- @component Says that a horizon is hiding things, where there is no picker in sight, and lifts it. -->
<script lang="ts">
  import { getProject } from '../project/project.svelte'

  let { hidden }: { hidden: boolean } = $props()
  const project = getProject()
  const release = $derived(project.story.find('release', project.horizon))
</script>

{#if release}
  <p class="hint">
    {hidden ? 'Not yet revealed as' : 'As'} of “{release.title}”.
    <button type="button" onclick={() => (project.horizon = undefined)}>Show the whole story</button>
  </p>
{/if}

<style>
  button {
    color: var(--accent);
    text-decoration: underline;
    text-underline-offset: 0.15em;
  }
</style>
