<!-- @component A page of its own for one short step outside the room: signing in, joining, or a dead end. -->
<script lang="ts">
  import type { Snippet } from 'svelte'
  import Wordmark from './Wordmark.svelte'

  let { title, lead, children }: { title: string; lead?: string; children: Snippet } = $props()
</script>

<svelte:head><title>{title} · Inkwarden</title></svelte:head>

<main class="stack">
  <Wordmark />
  <div>
    <h1>{title}</h1>
    {#if lead}<p class="lead">{lead}</p>{/if}
  </div>
  {@render children()}
</main>

<style>
  main {
    --control: 2.5rem;
    justify-content: center;
    gap: var(--space-5);
    max-width: 25rem;
    min-height: 92dvh;
    margin-inline: auto;
    padding: var(--space-6) var(--space-5);
    overflow-wrap: anywhere;
  }

  h1 {
    margin-top: var(--space-4);
    font: 500 var(--text-title) / 1.2 var(--font-book);
    letter-spacing: -0.01em;
    text-wrap: balance;
  }

  .lead {
    margin-top: var(--space-3);
    color: var(--ink-soft);
  }
</style>
