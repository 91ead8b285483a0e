<script lang="ts">
  import { onMount } from 'svelte'
  import { getProject } from '$lib/project/project.svelte'
  import { Button, ErrorNotice, Spinner, Task } from '$lib/ui'
  import { modelState } from './model-state.svelte'
  import ModelForm from './ModelForm.svelte'
  import ModelInUse from './ModelInUse.svelte'

  const project = getProject()
  const id = $props.id()
  const task = new Task()
  /** The form starts from what is saved now, which another tab may have changed. */
  let loaded = $state(false)
  const load = async (): Promise<boolean> => (loaded = await task.run(() => modelState.load(project.id)))

  onMount(() => void load())
</script>

{#if loaded && modelState.overview}
  {const { choice, fallback } = $derived(modelState.overview)}
  <section class="stack" aria-labelledby={id}>
    <div>
      <h3 {id}>Your model</h3>
      <p class="hint">
        {#if !choice}
          You have no model yet. The one you save here is yours alone, in all your projects.
        {:else}
          Your runs use <ModelInUse {choice} />.
          {#if choice.source !== 'own'}
            Save one of your own to use that instead.
          {:else if fallback}
            Without it they would use <ModelInUse choice={fallback} />.
          {/if}
        {/if}
      </p>
    </div>
    <ModelForm />
  </section>
{:else if task.error}
  <ErrorNotice error={task.error}>
    {#snippet actions()}<Button size="sm" onclick={load}>Try again</Button>{/snippet}
  </ErrorNotice>
{:else}
  <Spinner label="Loading the AI settings" />
{/if}

<style>
  h3 {
    margin-bottom: var(--space-1);
  }
</style>
