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
  <div class="line">
    <input
      bind:this={field}
      bind:value={() => query.text, (text) => finder.search({ text })}
      aria-label="Find"
      placeholder="Find in this note"
      maxlength="1000"
    />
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
  {#if finder.replacing && page.editable}
    <div class="line">
      <input
        bind:value={finder.replacement}
        aria-label="Replace with"
        placeholder="Replace with"
        maxlength="1000"
      />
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
  .find {
    display: grid;
    gap: var(--space-1);
    padding: var(--space-2) var(--space-3);
    border-block: 1px solid var(--line);
    background: var(--panel);
  }

  .line {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    justify-content: end;
    gap: 2px;
    width: 100%;
    max-width: var(--measure);
    margin-inline: auto;
  }

  input {
    flex: 1 1 9rem;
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
    input {
      flex-basis: 3rem;
    }

    .line + .line input {
      flex-basis: 100%;
    }

    .tally {
      width: auto;
      padding-inline: var(--space-1);
    }
  }
</style>
