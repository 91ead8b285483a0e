<script lang="ts">
  import type { Caller } from '@inkwarden/protocol'
  import { Button, Field } from '$lib/ui'

  interface Props {
    /** Undefined keeps the saved key; empty drops it. */
    value: string | undefined
    /** The ending of the key that is saved for this address. */
    savedEnding: string | undefined
    calledBy: Caller | undefined
    optional: boolean
  }

  let { value = $bindable(), savedEnding, calledBy, optional }: Props = $props()

  const places = {
    browser: 'It stays in this browser, and is sent only to this address.',
    server: 'It is kept encrypted on the server, and is sent only to this provider.',
  }
  const keeping = $derived(savedEnding !== undefined && value === undefined)
  const saved = $derived(savedEnding ? `Saved, ends in ${savedEnding}` : 'Saved')
</script>

<Field label="API key" hint={calledBy ? places[calledBy] : '\u00a0'}>
  {#snippet children(control)}
    <div class="row">
      <input
        {...control}
        type="password"
        autocomplete="new-password"
        placeholder={keeping ? saved : optional ? 'Optional' : undefined}
        bind:value={() => value ?? '', (typed) => (value = typed || undefined)}
      />
      {#if keeping && optional}<Button onclick={() => (value = '')}>Clear key</Button>{/if}
    </div>
  {/snippet}
</Field>
