<script lang="ts">
  import type { UsageHistory } from '@inkwarden/protocol'
  import { onMount } from 'svelte'
  import { api } from '$lib/api'
  import { Button, ErrorNotice, Task } from '$lib/ui'
  import Meter from './Meter.svelte'

  let { projectId }: { projectId?: string } = $props()

  const id = $props.id()
  const task = new Task()
  let history: UsageHistory | undefined = $state.raw()
  const charged = $derived(history?.entries.some(({ credits }) => credits > 0))

  const moment = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' })
  const day = new Intl.DateTimeFormat(undefined, { dateStyle: 'long', timeZone: 'UTC' })

  const loadMore = (): Promise<boolean> =>
    task.run(async () => {
      const shown = history?.entries ?? []
      const older = await api('GET /api/model/usage', {
        query: { project: projectId, before: shown.at(-1)?.id },
      })
      history = { ...older, entries: [...shown, ...older.entries] }
    })

  onMount(() => void loadMore())
</script>

<section class="stack" aria-labelledby={id}>
  <h3 {id}>Usage</h3>
  {#if history?.credits}
    {const { left, allowance, returnsAt } = $derived(history.credits)}
    <div>
      <p>{left.toLocaleString()} of {allowance.toLocaleString()} credits left this month</p>
      <Meter label="Credits left" share={left / allowance} />
      <p class="hint">
        The workspace shares them, and they return on {day.format(Date.parse(returnsAt))}. Your own model
        costs none.
      </p>
    </div>
  {/if}
  {#if history?.entries.length}
    <table aria-labelledby={id}>
      <thead>
        <tr>
          <th>When</th><th>Model</th><th class="count">Tokens in</th><th class="count">Tokens out</th>
          {#if charged}<th class="count">Credits</th>{/if}
        </tr>
      </thead>
      <tbody>
        {#each history.entries as { id, createdAt, model, usage, images, credits } (id)}
          <tr>
            <td>{moment.format(Date.parse(createdAt))}</td>
            <td class="model">
              {model}{#if images !== undefined}{` · ${images ? 'one picture' : 'no picture'}`}{/if}
            </td>
            {#each [usage.input, usage.output] as tokens, index (index)}
              <td class="count">{tokens === 0 && images !== undefined ? '–' : tokens.toLocaleString()}</td>
            {/each}
            {#if charged}<td class="count">{credits.toLocaleString()}</td>{/if}
          </tr>
        {/each}
      </tbody>
    </table>
  {:else if history}
    <p class="hint">Nothing yet. Send a message in the chat, and its tokens are listed here.</p>
  {/if}
  <ErrorNotice error={task.error} />
  {#if history?.more}<div><Button size="sm" busy={task.busy} onclick={loadMore}>Show older</Button></div>{/if}
</section>

<style>
  section {
    --gap: var(--space-3);
  }

  table {
    width: 100%;
    border-collapse: collapse;
    font-size: var(--text-sm);
  }

  th {
    color: var(--ink-faint);
    font-weight: 500;
    text-align: left;
  }

  th,
  td {
    padding: 0.375rem var(--space-2) 0.375rem 0;
    border-bottom: 1px solid var(--line);
  }

  .model {
    overflow-wrap: anywhere;
  }

  .count {
    padding-inline: var(--space-2) 0;
    font-variant-numeric: tabular-nums;
    text-align: right;
  }
</style>
