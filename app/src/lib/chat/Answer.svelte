<script lang="ts">
  import { untrack } from 'svelte'
  import { whereFor } from '../palette/keys'
  import { getProject } from '../project/project.svelte'
  import { parseAnswer, type Piece } from './markdown'
  import { noteNamed } from './mentions'

  let { text }: { text: string } = $props()
  const project = getProject()

  /** Follows `text` once a frame, so a burst of tokens is parsed once. */
  let shown = $state(untrack(() => text))
  $effect(() => {
    const next = text
    const frame = requestAnimationFrame(() => (shown = next))
    return () => cancelAnimationFrame(frame)
  })

  const pieces = $derived(parseAnswer(shown))
  const notes = $derived(project.story.binder.map(({ note }) => note))

  function open(event: MouseEvent, noteId: string): void {
    event.preventDefault()
    void project.open(noteId, { where: whereFor(event) })
  }
</script>

{#snippet draw(pieces: Piece[])}
  {#each pieces as piece, index (index)}
    {#if piece.type === 'text'}
      {piece.text}
    {:else if piece.type === 'note'}
      <!-- Each frame brings new pieces. Only a new name is looked up. -->
      {const name = $derived(piece.name)}
      {const note = $derived(noteNamed(name, notes))}
      {#if note}
        <!-- eslint-disable-next-line svelte/no-navigation-without-resolve -- only the query of this page changes -->
        <a href="?note={note.id}" onclick={(event) => open(event, note.id)}>{piece.text}</a>
      {:else}
        {piece.text}
      {/if}
    {:else if piece.type === 'empty'}
      <svelte:element this={piece.tag} />
    {:else if /^h\d$/.test(piece.tag)}
      <!-- An answer's headings are no part of the page's outline. -->
      <p><strong>{@render draw(piece.children)}</strong></p>
    {:else}
      <svelte:element this={piece.tag} {...{ start: piece.start }}>
        {@render draw(piece.children)}
      </svelte:element>
    {/if}
  {/each}
{/snippet}

<div class="answer">{@render draw(pieces)}</div>

<style>
  .answer {
    font: 0.9375rem / 1.65 var(--font-book);
    overflow-wrap: anywhere;
  }

  a {
    color: var(--accent);
    text-decoration: underline;
    text-decoration-color: color-mix(in srgb, currentColor 40%, transparent);
    text-underline-offset: 0.2em;
  }

  a:hover {
    text-decoration-color: currentColor;
  }

  .answer :global {
    :is(p, ul, ol, pre, blockquote, table, hr) {
      margin-block: 0;
    }

    * + :is(p, ul, ol, pre, blockquote, table, hr) {
      margin-top: 0.6em;
    }

    :is(ul, ol) {
      padding-left: 1.4em;
    }

    strong {
      font-weight: 600;
    }

    blockquote {
      margin-inline: 0;
      padding-left: var(--space-3);
      border-left: 2px solid var(--line-strong);
      color: var(--ink-soft);
    }

    pre {
      padding: var(--space-2) var(--space-3);
      border-radius: var(--radius);
      background: var(--hover);
      white-space: pre-wrap;
    }

    hr {
      border: 0;
      border-top: 1px solid var(--line);
    }

    table {
      border-collapse: collapse;
      font: var(--text-sm) / 1.5 var(--font-ui);
    }

    :is(th, td) {
      padding: var(--space-1) var(--space-3) var(--space-1) 0;
      border-bottom: 1px solid var(--line);
      text-align: left;
      vertical-align: top;
    }
  }
</style>
