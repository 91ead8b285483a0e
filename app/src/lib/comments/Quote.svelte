<!-- @component The words that a thread is about. With `onclick`, they lead to their place in the text. -->
<script lang="ts">
  let { text, onclick }: { text: string; onclick?: () => void } = $props()
</script>

{#if onclick}
  <button class="quote" title="Show in the text" {onclick}>
    <span dir="auto">{text.trim() || 'A footnote'}</span>
  </button>
{:else}
  <p class="quote"><span dir="auto">{text.trim() || 'A footnote'}</span></p>
{/if}

<style>
  .quote {
    display: block;
    min-height: 1.5rem;
    padding-inline-start: var(--space-2);
    border-inline-start: 2px solid var(--line-strong);
    color: var(--ink-soft);
    font-family: var(--font-book);
    text-align: start;
  }

  button.quote {
    border-color: color-mix(in srgb, var(--warning) 60%, transparent);
  }

  button:hover {
    color: var(--ink);
  }

  span {
    display: -webkit-box;
    overflow: hidden;
    overflow-wrap: anywhere;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 3;
    line-clamp: 3;
  }
</style>
