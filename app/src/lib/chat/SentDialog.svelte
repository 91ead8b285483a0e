<script lang="ts">
  import type { Sent, SentKind } from '@inkwarden/protocol'
  import ChevronRight from '@lucide/svelte/icons/chevron-right'
  import { onMount } from 'svelte'
  import { api } from '../api'
  import { Button, Dialog, ErrorNotice, Spinner, Task } from '../ui'
  import { count, figure } from '../wording'

  let { runId, model, onclose }: { runId: string; model: string; onclose: () => void } = $props()
  const task = new Task()
  let sent: Sent | undefined = $state.raw()

  const names: Record<SentKind, string> = {
    instructions: 'Instructions',
    tools: 'Tools',
    history: 'Earlier in this chat',
    brief: 'Story brief',
    notes: 'Notes sent along',
    selection: 'Selection',
    request: 'Your message',
    steps: 'Steps and their results',
  }

  const sum = (parts: Sent['parts']) => parts.reduce((total, { tokens }) => total + tokens, 0)
  const total = $derived(sum(sent?.parts ?? []))
  const groups = $derived(
    Object.entries(names)
      .map(([kind, name]) => ({ name, parts: sent?.parts.filter((part) => part.kind === kind) ?? [] }))
      .filter(({ parts }) => parts.length > 0),
  )

  const load = () =>
    task.run(async () => (sent = await api('GET /api/runs/:run/sent', { params: { run: runId } })))
  onMount(() => void load())
</script>

<Dialog title="What was sent" size="wide" {onclose}>
  {#if sent}
    <p class="hint">
      {#if sent.guided}
        With guided turns, {model} got the instructions and one of these prompts at a time, only as far as the request
        needed them.
      {:else}
        All that {model} was given{sent.calls > 1 ? ` in the last of its ${sent.calls} calls` : ''}: about
        {count(total, 'token')}, of the {figure(sent.contextTokens)} that it can hold.
        {#if sent.counted}Its own count was {figure(sent.counted)}.{/if}
      {/if}
    </p>
    <div>
      {#each groups as { name, parts } (name)}
        {const share = $derived(Math.round((100 * sum(parts)) / total))}
        <details>
          <summary>
            <ChevronRight size={14} />
            <span class="truncate">{name}</span>
            <span class="bar" aria-hidden="true"><span style:width="{share}%"></span></span>
            <span class="hint figure">{count(sum(parts), 'token')}</span>
            <span class="figure">{share || '<1'}%</span>
          </summary>
          {#each parts as { label, text }, index (index)}
            {#if parts.length > 1}<p class="hint">{label}</p>{/if}
            <pre>{text}</pre>
          {/each}
        </details>
      {/each}
    </div>
  {:else if task.error}
    <ErrorNotice error={task.error}>
      {#snippet actions()}<Button size="sm" onclick={load}>Try again</Button>{/snippet}
    </ErrorNotice>
  {:else}
    <Spinner label="Loading" />
  {/if}
</Dialog>

<style>
  details + details {
    border-top: 1px solid var(--line);
  }

  summary {
    display: grid;
    grid-template-columns: auto minmax(0, 11rem) 1fr 5.75rem 2.25rem;
    align-items: center;
    gap: var(--space-2);
    min-height: var(--control);
    cursor: pointer;
  }

  [open] summary :global(svg) {
    rotate: 90deg;
  }

  .bar {
    overflow: hidden;
    border-radius: var(--radius);
    background: var(--hover);
  }

  .bar span {
    display: block;
    height: 0.375rem;
    background: var(--ai);
  }

  .figure {
    font-variant-numeric: tabular-nums;
    text-align: right;
  }

  pre {
    margin: var(--space-1) 0 var(--space-3);
    padding: var(--space-3);
    border-radius: var(--radius);
    background: var(--panel);
    font: var(--text-xs) / 1.5 var(--font-mono);
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
</style>
