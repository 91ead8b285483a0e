<!-- @component The sentences across the book that name one note without a link. -->
<script lang="ts">
  import { api } from '../api'
  import { getProject } from '../project/project.svelte'
  import Awaited from './Awaited.svelte'
  import Citations from './Citations.svelte'
  import { Live } from './live.svelte'

  let { noteId }: { noteId: string } = $props()
  const live = new Live(
    getProject(),
    (asked) => api('GET /api/projects/:project/notes/:note/links', asked),
    () => noteId,
  )
</script>

<Awaited {live} waiting="Finding the sentences">
  {#snippet children({ mentionedIn })}
    <div><Citations groups={mentionedIn} by="from" refresh={() => live.refresh()} /></div>
  {/snippet}
</Awaited>
