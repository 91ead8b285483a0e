<!-- @component Every note that the book names without a link. -->
<script lang="ts">
  import { api } from '../api'
  import { getProject } from '../project/project.svelte'
  import { getLens } from '../views/lens.svelte'
  import { count } from '../wording'
  import Awaited from './Awaited.svelte'
  import Fold from './Fold.svelte'
  import LinkButton from './LinkButton.svelte'
  import { Live } from './live.svelte'
  import MentionedNote from './MentionedNote.svelte'
  import Some from './Some.svelte'

  const project = getProject()
  const lens = getLens()
  const live = new Live(project, (asked) => api('GET /api/projects/:project/mentions', asked))
</script>

<Awaited {live} waiting="Looking for names">
  {#snippet children(all)}
    {#if all.length === 0}
      <p class="hint">
        None. When the text names a character, place or other note without a link, it is listed here.
      </p>
    {:else}
      <p class="hint">
        The checks follow links, and a link to a character counts as being in the scene. Linking leaves the
        words as they are.
      </p>
      <div>
        <Some items={all.filter(({ note }) => lens.story.has(note))} key={({ note }) => note} first={10}>
          {#snippet row({ note, count: times, linkableIn })}
            {const title = $derived(lens.story.findNote(note)?.title ?? '')}
            <Fold label={title} aside={count(times, 'mention')}>
              {#snippet end()}
                {#if linkableIn.some((id) => project.may('text.link', id))}
                  <LinkButton
                    text="Link all"
                    what="mentions of {title}"
                    linking={{ target: note }}
                    refresh={() => live.refresh()}
                  />
                {/if}
              {/snippet}
              <MentionedNote noteId={note} />
            </Fold>
          {/snippet}
        </Some>
      </div>
    {/if}
  {/snippet}
</Awaited>
