<!-- @component An error that may be a model's diagnosis, whose remedy ends with a command on a line of its own. -->
<script lang="ts">
  import type { ErrorBody } from '@inkwarden/protocol/run'
  import type { Snippet } from 'svelte'
  import Command from '../models/Command.svelte'
  import { ErrorNotice } from '../ui'

  let { error, actions: buttons }: { error: ErrorBody | undefined; actions?: Snippet } = $props()
  const [remedy = '', command] = $derived(error?.remedy.split('\n') ?? [])
</script>

{#snippet commandFirst()}
  <div class="command"><Command text={command ?? ''} /></div>
  {@render buttons?.()}
{/snippet}

<ErrorNotice error={error && { ...error, remedy }} actions={command ? commandFirst : buttons} />

<style>
  .command {
    width: 100%;
    margin-top: calc(-1 * var(--space-2));
  }
</style>
