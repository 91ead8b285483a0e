<script lang="ts">
  import type { LocalServer } from '@inkwarden/protocol'
  import { onDestroy } from 'svelte'
  import { Button, Field } from '$lib/ui'
  import { Attempt } from './attempt.svelte'
  import Meter from './Meter.svelte'
  import { fromTab, save } from './model-link'
  import { pullModel, type PullProgress } from './ollama-pull'
  import Problem from './Problem.svelte'
  import SuggestedModels from './SuggestedModels.svelte'

  let { server, models, onsaved }: { server: LocalServer; models: string[]; onsaved: () => void } = $props()

  const id = $props.id()
  const attempt = new Attempt<'pull' | 'save'>()
  let chosen = $derived(models[0] ?? '')
  let pull: PullProgress & { model: string } = $state.raw({ model: '', completed: 0, total: 0 })

  const gigabytes = (bytes: number): string => (bytes / 1e9).toFixed(1)

  onDestroy(() => attempt.reset())

  async function use(model: string): Promise<void> {
    await save({ provider: server.provider, baseUrl: server.baseUrl, model })
    onsaved()
  }

  const download = (model: string): Promise<void> =>
    attempt.run('pull', async (signal) => {
      pull = { model, completed: 0, total: 0 }
      await fromTab(server, signal, () =>
        pullModel(server.baseUrl, model, signal, (bytes) => (pull = { model, ...bytes })),
      )
      await use(model)
    })
</script>

<section class="stack" aria-labelledby={id}>
  <h4 {id}>{server.name} is running</h4>
  {#if attempt.doing === 'pull'}
    <div>
      <p role="status">Downloading {pull.model}. Keep this open.</p>
      <Meter label="Download" share={pull.total && pull.completed / pull.total} />
      <div class="row progress" aria-live="off">
        <p class="hint">
          {pull.total ? `${gigabytes(pull.completed)} of ${gigabytes(pull.total)} GB` : 'Starting…'}
        </p>
        <Button size="sm" onclick={() => attempt.reset()} {@attach (button: HTMLElement) => button.focus()}>
          Stop
        </Button>
      </div>
    </div>
  {:else}
    {#if models.length > 0}
      <Field label="Model in {server.name}">
        {#snippet children(control)}
          <div class="row pick">
            <select {...control} bind:value={chosen}>
              {#each models as name (name)}<option>{name}</option>{/each}
            </select>
            <Button
              variant="primary"
              busy={attempt.doing === 'save'}
              onclick={() => attempt.run('save', () => use(chosen))}
            >
              Use this model
            </Button>
          </div>
        {/snippet}
      </Field>
    {/if}
    {#if server.provider !== 'ollama'}
      {#if models.length === 0}<p class="hint">
          It has no model yet. Download one in {server.name}, then look again.
        </p>{/if}
    {:else if models.length > 0}
      <details>
        <summary>Download another model</summary>
        <SuggestedModels installed={models} disabled={!!attempt.doing} ondownload={download} />
      </details>
    {:else}
      <p class="hint">
        It has no model yet. Choose one to suit this computer: a larger one writes better, and more slowly.
      </p>
      <SuggestedModels installed={models} disabled={!!attempt.doing} ondownload={download} />
    {/if}
  {/if}
  <Problem problem={attempt.problem} />
</section>

<style>
  section {
    --gap: var(--space-2);
    padding: var(--space-3) var(--space-4);
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--panel);
  }

  .pick {
    flex-wrap: wrap;
  }

  select {
    flex: 1 1 12rem;
  }

  .progress {
    justify-content: space-between;
  }

  summary {
    padding-block: var(--space-1);
    color: var(--ink-soft);
    font-size: var(--text-sm);
    cursor: pointer;
  }
</style>
