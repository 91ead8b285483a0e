<!-- @component What now holds a connection back in this project, and the person's way to lift it. -->
<script lang="ts">
  import { limits, type ConnectionStanding } from '@inkwarden/protocol'
  import Wariness from '../chat/Wariness.svelte'
  import { Button, ErrorNotice, Task } from '../ui'
  import { capital, count } from '../wording'

  let { connection, onreset }: { connection: ConnectionStanding; onreset: () => Promise<void> } = $props()
  const task = new Task()
  const { name, mode, notesChanged, untrusted } = $derived(connection)
  const auto = $derived(mode === 'auto')
  const wary = $derived(mode !== 'ask' && untrusted.length > 0)
</script>

<div class="stack standing" role="group" aria-label={name}>
  <div class="row">
    <div class="words">
      <p class="name">{name} · {capital(mode)}</p>
      {#if auto}
        <p class="hint">
          It has changed {count(notesChanged, 'note')}.
          {notesChanged < limits.notesBeforeAsking
            ? `After ${limits.notesBeforeAsking}, it asks before going on to others.`
            : 'It asks before going on to others, once in each run.'}
        </p>
      {/if}
    </div>
    {#if wary || (auto && notesChanged > 0)}
      <Button size="sm" busy={task.busy} aria-label="Reset {name}" onclick={() => task.run(onreset)}>
        Reset
      </Button>
    {/if}
  </div>
  {#if wary}
    {#if auto}
      <Wariness causes={untrusted} subject="This connection" />
    {:else}
      <p class="hint">It has read text that nobody has vouched for, so its suggestions count as untrusted.</p>
    {/if}
    <p class="hint">
      Reset also lifts this. Start a new conversation in the client first, so that it forgets the text.
    </p>
  {/if}
  <ErrorNotice error={task.error} />
</div>

<style>
  .standing {
    gap: var(--space-2);
  }

  .words {
    flex: 1;
    min-width: 0;
    overflow-wrap: anywhere;
  }

  .name {
    font-size: var(--text-sm);
    font-weight: 500;
  }
</style>
