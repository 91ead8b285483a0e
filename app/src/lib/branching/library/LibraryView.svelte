<!-- @component What the scenes of a branching story draw on. -->
<script lang="ts">
  import AssetLibrary from '../../assets/AssetLibrary.svelte'
  import Cast from './Cast.svelte'
  import Variables from './Variables.svelte'

  const sections = Object.entries({ Variables, Cast, Assets: AssetLibrary })
</script>

<div>
  <h1 class="visually-hidden">Variables, cast, assets</h1>
  {#each sections as [title, Content] (title)}
    <section class="stack" aria-label={title}>
      <h2>{title}</h2>
      <Content />
    </section>
  {/each}
</div>

<style>
  div {
    position: relative;
    flex: 1;
    padding: var(--space-4) var(--space-5) var(--space-7);
    overflow-y: auto;
  }

  section {
    gap: var(--space-2);
    max-width: var(--measure);
    margin: var(--space-4) auto var(--space-6);
  }

  h2 {
    font: 500 var(--text-xl) var(--font-book);
  }
</style>
