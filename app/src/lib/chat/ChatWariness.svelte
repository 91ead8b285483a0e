<script lang="ts">
  import type { Exposure } from '@inkwarden/protocol'
  import { api } from '../api'
  import { getProject } from '../project/project.svelte'
  import type { Conversation } from './conversation.svelte'
  import Wariness from './Wariness.svelte'

  let { conversation }: { conversation: Conversation } = $props()
  const project = getProject()
  let causes: Exposure[] = $state.raw([])

  /** A step can add a cause, a record can lift or restore one, and only a suggestion's depends on the text. */
  const steps = $derived.by(() => {
    const turn = conversation.turns.at(-1)
    const results = turn?.transcript.parts.filter((part) => part.type === 'step' && part.result)
    return `${turn?.id} ${turn?.state} ${results?.length}`
  })
  const revision = $derived(causes.some(({ cause }) => cause === 'suggestion') && project.revision)
  const chat = $derived(conversation.id)

  $effect(() => {
    void [steps, revision, project.story]
    if (chat === undefined) return
    let current = true
    // After a failure the notice stays as it was. The server gates the run either way.
    api('GET /api/chats/:chat/exposure', { params: { chat } }).then(
      (found) => current && (causes = found),
      () => {},
    )
    return () => (current = false)
  })
</script>

<Wariness {causes} />
