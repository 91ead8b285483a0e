<!-- @component A note's links both ways, and the mentions that could be links. -->
<script lang="ts">
  import type { CitationGroup, MentionGroup } from '@inkwarden/protocol'
  import { api } from '../api'
  import { getProject } from '../project/project.svelte'
  import { followHorizon } from '../views/lens.svelte'
  import { count, figure } from '../wording'
  import Awaited from './Awaited.svelte'
  import Citations from './Citations.svelte'
  import Fold from './Fold.svelte'
  import HorizonHint from './HorizonHint.svelte'
  import LinkButton from './LinkButton.svelte'
  import { Live } from './live.svelte'

  let { noteId }: { noteId: string } = $props()
  const project = getProject()
  const lens = followHorizon(project)
  const id = $props.id()
  const note = $derived(lens.story.findNote(noteId))
  const live = new Live(
    project,
    (asked) => api('GET /api/projects/:project/notes/:note/links', asked),
    () => noteId,
  )
  const refresh = () => live.refresh()
  const total = (groups: CitationGroup[]) => groups.reduce((sum, group) => sum + group.count, 0)
  const linkable = ({ from, certain }: MentionGroup) => certain > 0 && project.may('text.link', from)
</script>

<section class="stack" aria-labelledby={id} tabindex="-1">
  <h2 {id}>Links</h2>
  <HorizonHint hidden={!note} />
  {#if note}
    <Awaited {live} waiting="Finding links">
      {#snippet children({ incoming, outgoing, mentionedIn, mentions })}
        <div>
          {#if incoming.length > 0}
            <Fold label="Linked from" aside={count(incoming.length, 'note')} open>
              <Citations groups={incoming} by="from" />
            </Fold>
          {/if}
          {#if outgoing.length > 0}
            <Fold label="Links to" aside={count(outgoing.length, 'note')} open={incoming.length === 0}>
              <Citations groups={outgoing} by="to" />
            </Fold>
          {/if}
          {#if mentionedIn.length > 0}
            <Fold label="Unlinked elsewhere" aside={figure(total(mentionedIn))}>
              {#snippet end()}
                {#if mentionedIn.some(linkable)}
                  <LinkButton
                    text="Link all"
                    what="mentions of {note.title}"
                    linking={{ target: noteId }}
                    {refresh}
                  />
                {/if}
              {/snippet}
              <Citations groups={mentionedIn} by="from" {refresh} />
            </Fold>
          {/if}
          {#if mentions.length > 0}
            <Fold label="Unlinked in this note" aside={figure(total(mentions))}>
              <Citations groups={mentions} by="to" {refresh} />
            </Fold>
          {/if}
          {#if incoming.length + outgoing.length + mentionedIn.length + mentions.length === 0}
            <p class="hint">
              {project.may('text.link') ? 'None yet. Type [[ in the text to link to another note.' : 'None'}
            </p>
          {/if}
        </div>
      {/snippet}
    </Awaited>
  {/if}
</section>

<style>
  section {
    --gap: var(--space-1);
    outline: none;
  }

  h2 {
    color: var(--ink-soft);
    font-size: var(--text-sm);
    font-weight: 500;
    line-height: var(--control-sm);
  }
</style>
