<script lang="ts">
  import type { Activity } from '@inkwarden/protocol/run'
  import { Spinner } from '../ui'

  let { activity }: { activity?: Activity } = $props()

  const words: Record<Activity, string> = {
    loading: 'Loading the model',
    reading: 'Reading',
    thinking: 'Thinking',
    writing: 'Writing',
    working: 'Working',
    retrying: 'The model did not answer. Trying again',
    compacting: 'Shortening the chat to fit the model',
  }
</script>

<p class="row" role="status"><Spinner />{activity ? words[activity] : 'Starting'}…</p>

<style>
  p {
    color: var(--ai);
    font-size: var(--text-sm);
  }
</style>
