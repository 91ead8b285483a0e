<script lang="ts">
  import CaseSensitive from '@lucide/svelte/icons/case-sensitive'
  import ChevronDown from '@lucide/svelte/icons/chevron-down'
  import ChevronUp from '@lucide/svelte/icons/chevron-up'
  import Replace from '@lucide/svelte/icons/replace'
  import WholeWord from '@lucide/svelte/icons/whole-word'
  import X from '@lucide/svelte/icons/x'
  import { Button, IconButton } from '../../ui'
  import { figure } from '../../wording'
  import type { Page } from '../page.svelte'

  let { page }: { page: Page } = $props()
  const finder = $derived(page.finder)
  const { query, matches, index } = $derived(finder)
  const replacing = $derived(finder.replacing && page.editable)
  let field: HTMLInputElement

  $effect(() => {
    void finder.summons
    field.focus()
    field.select()
  })

  const tally = $derived.by(() => {
    if (!query.text) return ''
    if (matches.length === 0) return 'No matches'
    return index < 0 ? `${figure(matches.length)} found` : `${figure(index + 1)} of ${figure(matches.length)}`
  })

  function onkeydown(event: KeyboardEvent): void {
    const { key, target, shiftKey, ctrlKey, metaKey, isComposing } = event
    if (isComposing) return
    if (key === 'Escape') finder.close()
    else if (key === 'f' && (ctrlKey || metaKey)) finder.summons++
    else if (key === 'Enter' && target === field) finder.step(shiftKey ? -1 : 1)
    else if (key === 'Enter' && target instanceof HTMLInputElement) finder.replace()
    else return
    event.preventDefault()
  }
</script>

<!-- svelte-ignore a11y_no_noninteractive_element_interactions -->
<div class="find" role="group" aria-label="Find and replace" {onkeydown}>
  <input
    bind:this={field}
    bind:value={() => query.text, (text) => finder.search({ text })}
    aria-label="Find"
    placeholder="Find in this note"
    maxlength="1000"
  />
  {#if replacing}
    <input
      class="replacement"
      bind:value={finder.replacement}
      aria-label="Replace with"
      placeholder="Replace with"
      maxlength="1000"
    />
  {/if}
  <div class="tools finding">
    <p class="tally hint" role="status">{tally}</p>
    <IconButton icon={ChevronUp} label="Previous match" onclick={() => finder.step(-1)} />
    <IconButton icon={ChevronDown} label="Next match" onclick={() => finder.step(1)} />
    <IconButton
      icon={CaseSensitive}
      label="Match case"
      aria-pressed={Boolean(query.matchCase)}
      onclick={() => finder.search({ matchCase: !query.matchCase })}
    />
    <IconButton
      icon={WholeWord}
      label="Whole words"
      aria-pressed={Boolean(query.wholeWords)}
      onclick={() => finder.search({ wholeWords: !query.wholeWords })}
    />
    {#if page.editable}
      <IconButton
        icon={Replace}
        label="Show replace"
        aria-pressed={finder.replacing}
        onclick={() => (finder.replacing = !finder.replacing)}
      />
    {/if}
    <IconButton icon={X} label="Close find" onclick={() => finder.close()} />
  </div>
  {#if replacing}
    <div class="tools">
      <Button size="sm" variant="ghost" onclick={() => finder.replace()}>Replace</Button>
      <Button size="sm" variant="ghost" onclick={() => finder.replaceAll()}>Replace all</Button>
      <Button
        size="sm"
        variant="ghost"
        onclick={() => page.project.offerReplace(query.text, finder.replacement)}
      >
        In every note…
      </Button>
    </div>
  {/if}
</div>

<style>
  /* The two fields follow each other for the Tab key, and each is drawn beside its tools. */
  .find {
    display: grid;
    grid-template-columns: minmax(3rem, 1fr) auto;
    align-items: center;
    gap: var(--space-1);
    padding: var(--space-2) max(var(--space-3), (100% - var(--measure)) / 2);
    border-block: 1px solid var(--line);
    background: var(--panel);
  }

  .tools {
    display: flex;
    align-items: center;
    justify-content: end;
    gap: 2px;
  }

  .finding {
    grid-area: 1 / 2;
  }

  input {
    min-height: var(--control-sm);
    padding-block: 0;
  }

  .tally {
    width: 5.5rem;
    font-size: var(--text-xs);
    font-variant-numeric: tabular-nums;
    text-align: center;
  }

  @container (width < 28rem) {
    .replacement,
    .finding + .tools {
      grid-column: 1 / -1;
    }

    .tally {
      width: auto;
      padding-inline: var(--space-1);
    }
  }
</style>
