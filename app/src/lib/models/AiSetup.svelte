<script lang="ts">
  import { untrack } from 'svelte'
  import { getProject } from '$lib/project/project.svelte'
  import { Button, ErrorNotice, Spinner, Task } from '$lib/ui'
  import LocalSearch from './LocalSearch.svelte'
  import { modelState } from './model-state.svelte'
  import ModelInUse from './ModelInUse.svelte'
  import OtherWays from './OtherWays.svelte'
  import TurnOn from './TurnOn.svelte'

  let { ondone }: { ondone?: () => void } = $props()

  const project = getProject()
  const task = new Task()
  const on = $derived(project.canUseAi)
  /** There is a model, but the person wants another. */
  let choosing = $state(false)

  const load = (): Promise<boolean> => task.run(() => modelState.load(project.id))

  /** In a dialog, each step replaces the button that led to it. Beside the page, the focus stays with the writer. */
  function takeFocus(heading: HTMLElement): void {
    if (heading.closest('[role="dialog"]')) heading.focus()
  }

  $effect(() => {
    if (on) void untrack(load)
  })

  function openSettings(): void {
    ondone?.()
    project.showSettings('ai')
  }
</script>

<div class="stack">
  {#if !on}
    <TurnOn {ondone} />
  {:else if task.error}
    <ErrorNotice error={task.error}>
      {#snippet actions()}<Button size="sm" onclick={load}>Try again</Button>{/snippet}
    </ErrorNotice>
  {:else if !modelState.overview}
    <Spinner label="Loading the AI settings" />
  {:else if modelState.choice && !choosing}
    <div>
      <h3 tabindex="-1" {@attach takeFocus}>The agent is ready</h3>
      <p>It uses <ModelInUse choice={modelState.choice} />. Talk to it in the Chat tab.</p>
      {#if modelState.choice.guided}<p class="hint">
          Guided is on for this model. The settings say why.
        </p>{/if}
    </div>
    <div class="row">
      {#if ondone}<Button variant="primary" onclick={() => ondone()}>Start writing</Button>{/if}
      <Button variant="ghost" onclick={() => (choosing = true)}>Choose another model</Button>
    </div>
  {:else}
    <div>
      <h3 tabindex="-1" {@attach takeFocus}>With a model on this computer</h3>
      <p class="hint">It costs nothing, and no outside provider sees your story.</p>
    </div>
    <LocalSearch servers={modelState.overview.localServers} onsaved={() => (choosing = false)} />
    <OtherWays onsettings={openSettings} />
  {/if}
</div>

<style>
  h3 {
    margin-bottom: var(--space-1);
    outline: none;
  }
</style>
