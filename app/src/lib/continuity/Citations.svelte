<!-- @component Sentences that name a note, grouped by the note at their other end. Each opens at its passage. -->
<script lang="ts">
  import type { Citation, CitationGroup, Mention, MentionGroup } from '@inkwarden/protocol'
  import { getLens } from '../views/lens.svelte'
  import { figure } from '../wording'
  import LinkButton from './LinkButton.svelte'
  import NoteLink from './NoteLink.svelte'
  import Some from './Some.svelte'

  interface Props {
    groups: readonly (CitationGroup | MentionGroup)[]
    by: 'from' | 'to'
    /** For mentions: what to do once some have been linked. */
    refresh?: () => Promise<void>
  }

  let { groups, by, refresh }: Props = $props()
  const lens = getLens()
  const titleOf = (id: string) => lens.story.findNote(id)?.title
  const shown = $derived(groups.filter((group) => lens.story.has(group[by])))
</script>

{#snippet quoted({ from, to, block, sentence, start, end, ...rest }: Citation | Mention)}
  {const name = $derived(sentence.slice(start, end))}
  <li class="row">
    <div>
      <NoteLink noteId={from} show={{ block, text: name }} class="sentence">
        {sentence.slice(0, start)}<mark>{name}</mark>{sentence.slice(end)}
      </NoteLink>
      {#if 'ambiguous' in rest && rest.ambiguous}<p class="hint">Another note goes by this name too.</p>{/if}
    </div>
    {#if refresh && block}
      <LinkButton
        text="Link"
        what="{name} to {titleOf(to)} in this paragraph"
        linking={{ note: from, target: to, block }}
        {refresh}
      />
    {/if}
  </li>
{/snippet}

<Some items={shown} key={(group) => group[by]} first={6}>
  {#snippet row(group)}
    <div class="head row">
      <NoteLink noteId={group[by]} />
      {#if group.count > 1}<span class="hint">{figure(group.count)} times</span>{/if}
      {#if refresh && 'certain' in group && group.certain > 1}
        <span class="end">
          <LinkButton
            text="Link all"
            what="mentions of {titleOf(group.to)} in {titleOf(group.from)}"
            linking={{ note: group.from, target: group.to }}
            {refresh}
          />
        </span>
      {/if}
    </div>
    <ul class="plain-list">
      {#each group.first as citation, index (index)}{@render quoted(citation)}{/each}
    </ul>
  {/snippet}
</Some>

<style>
  .head {
    min-height: var(--control-sm);
    margin-top: var(--space-2);
  }

  .head .hint,
  .end {
    flex: none;
  }

  .end {
    margin-left: auto;
  }

  li {
    align-items: start;
    margin-top: var(--space-1);
    border-left: 2px solid var(--line);
  }

  li div {
    flex: 1;
    min-width: 0;
  }

  li .hint {
    padding-inline: var(--space-2);
  }

  li :global(.sentence) {
    width: 100%;
    padding: 2px var(--space-2);
    border-radius: 0 var(--radius) var(--radius) 0;
    color: var(--ink-soft);
    font: var(--text-sm) / 1.55 var(--font-book);
  }

  li :global(.sentence:hover) {
    background: var(--hover);
  }

  mark {
    background: none;
    color: var(--ink);
    font-weight: 650;
  }
</style>
