<script lang="ts">
  import type { Caller } from '@inkwarden/protocol'
  import { api } from '$lib/api'
  import { Field } from '$lib/ui'
  import type { ModelDraft } from './model-draft.svelte'

  interface Props {
    draft: Pick<ModelDraft, 'address' | 'validAddress' | 'addressProblem'>
    /** What it means for the person that each calls it. */
    callers?: Record<Caller, string>
    /** Who would call the address as it now stands. */
    calledBy: Caller | undefined
    oninput: (address: string) => void
  }

  const forRuns = {
    browser: 'Called by the browser: this tab talks to the model directly, so keep it open during a run.',
    server: 'Called by the Inkwarden server: a run goes on if you close the tab.',
  }
  let { draft, callers = forRuns, calledBy = $bindable(), oninput }: Props = $props()

  const typingPause = 200
  const hint = $derived(
    draft.addressProblem ? `The address ${draft.addressProblem}.` : calledBy && callers[calledBy],
  )

  $effect(() => {
    const url = draft.validAddress
    calledBy = undefined
    if (!url) return
    const controller = new AbortController()
    const ask = (): Promise<unknown> =>
      api('GET /api/model/caller', { query: { url }, signal: controller.signal }).then(
        (reply) => (calledBy = reply.calledBy),
        // This is only a hint. Test and Save ask again, and show what goes wrong.
        () => undefined,
      )
    const timer = setTimeout(ask, typingPause)
    return () => {
      clearTimeout(timer)
      controller.abort()
    }
  })
</script>

{#if draft.address !== undefined}
  <div aria-live="polite">
    <Field label="Address" hint={hint ?? '\u00a0'}>
      {#snippet children(control)}
        <input
          {...control}
          inputmode="url"
          autocomplete="off"
          autocapitalize="off"
          spellcheck="false"
          aria-invalid={!!draft.addressProblem}
          bind:value={() => draft.address ?? '', oninput}
        />
      {/snippet}
    </Field>
  </div>
{/if}
