<script lang="ts">
  import type { LocalServer } from '@inkwarden/protocol'
  import Search from '@lucide/svelte/icons/search'
  import { onDestroy } from 'svelte'
  import { Button } from '$lib/ui'
  import { Attempt } from './attempt.svelte'
  import FoundServer from './FoundServer.svelte'
  import { lookFor, type Finding } from './local-search'
  import Problem from './Problem.svelte'

  let { servers, onsaved }: { servers: LocalServer[]; onsaved: () => void } = $props()

  const attempt = new Attempt<'look'>()
  let findings: Finding[] | undefined = $state.raw()
  const running = $derived(findings?.filter(({ models }) => models) ?? [])
  /** A denied permission stops both, and is said once. */
  const problems = $derived(
    new Map(findings?.flatMap(({ problem }) => (problem ? [[problem.message, problem]] : []))),
  )

  onDestroy(() => attempt.reset())

  const look = (): Promise<void> =>
    attempt.run(
      'look',
      async (signal) => (findings = await Promise.all(servers.map((server) => lookFor(server, signal)))),
    )
</script>

<div aria-live="polite" class="stack findings">
  {#each running as server (server.name)}
    <FoundServer {server} models={server.models ?? []} {onsaved} />
  {/each}
  {#each problems as [message, problem] (message)}<Problem {problem} />{/each}
  {#if findings && running.length === 0 && problems.size === 0}
    <div class="install">
      <h4>Neither Ollama nor LM Studio is running</h4>
      <ol>
        <li>
          Install <a href="https://ollama.com/download" target="_blank" rel="noreferrer">Ollama</a>. It is
          free.
        </li>
        <li>Open it.</li>
        <li>Look again, and choose a model to download.</li>
      </ol>
      <p class="hint">
        If you use LM Studio, start its server and turn on CORS there. If your browser asks to let this page
        reach your computer, allow it.
      </p>
    </div>
  {/if}
</div>
<div>
  <Button
    variant={running.length > 0 ? 'secondary' : 'primary'}
    icon={Search}
    busy={!!attempt.doing}
    onclick={look}
  >
    {findings ? 'Look again' : 'Look for Ollama or LM Studio'}
  </Button>
</div>

<style>
  .findings:not(:has(*)) {
    /* Out of the flow but not hidden: a live region has to exist before it speaks. */
    position: absolute;
  }

  .install {
    padding: var(--space-3) var(--space-4);
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--panel);
  }

  ol {
    margin-block: var(--space-2);
    padding-left: 1.25rem;
  }
</style>
