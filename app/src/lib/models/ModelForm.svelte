<script lang="ts">
  import { providers, type Caller, type Provider } from '@inkwarden/protocol'
  import { InkwardenError, type ModelTest } from '@inkwarden/protocol/run'
  import { onDestroy } from 'svelte'
  import { Button, Field, Spinner, Switch } from '$lib/ui'
  import AddressField from './AddressField.svelte'
  import { Attempt } from './attempt.svelte'
  import KeyField from './KeyField.svelte'
  import { ModelDraft, providerNames } from './model-draft.svelte'
  import * as link from './model-link'
  import { modelState } from './model-state.svelte'
  import ModelField from './ModelField.svelte'
  import Problem from './Problem.svelte'
  import TestReport from './TestReport.svelte'

  const guidedReasons = {
    'no-tools': 'On, because this model has no tool calling.',
    'failed-call': 'On, because this model did not make the tool call that Test asked for.',
    small: 'On, because this model has under 3.5 billion parameters.',
    chosen: 'Set by you, so Test leaves it as it is.',
  }

  const draft = new ModelDraft(modelState.choice)
  const attempt = new Attempt<'list' | 'test' | 'save' | 'remove'>()
  let calledBy: Caller | undefined = $state()
  let offered: string[] = $state.raw([])
  let report: ModelTest | undefined = $state.raw()
  let done: string | undefined = $state()

  const guidedHint = $derived(
    `Leads a weak model through each request in small steps. ${draft.guidedReason ? guidedReasons[draft.guidedReason] : 'It comes on by itself when needed.'}`,
  )

  onDestroy(() => attempt.reset())

  /** What was found about the settings no longer holds once they change. */
  function changed(): void {
    attempt.reset()
    report = done = undefined
  }

  function chooseProvider(provider: Provider): void {
    draft.chooseProvider(provider)
    offered = []
  }

  function typeAddress(address: string): void {
    draft.address = address
    offered = []
  }

  function start(...work: Parameters<typeof attempt.run>): Promise<void> {
    changed()
    return attempt.run(...work)
  }

  const list = (): Promise<void> =>
    start('list', async (signal) => {
      offered = await link.modelsAt(draft.endpoint(), signal)
      if (offered.length > 0) return
      const remedy = 'Download or load one there, then list them again.'
      throw new InkwardenError('no_model', 'The server is running, but has no models.', { remedy })
    })

  const test = (): Promise<void> =>
    start('test', async (signal) => {
      report = await link.test(draft.settings(), signal)
      draft.advise(report.guided)
    })

  const save = (): Promise<void> =>
    start('save', async (signal) => {
      await link.save(draft.settings())
      // The person has typed on meanwhile.
      if (signal.aborted) return
      draft.fill(modelState.choice)
      done = 'Saved.'
    })

  const remove = (): Promise<void> =>
    start('remove', async () => {
      await modelState.remove()
      draft.fill(undefined)
      offered = []
      done = 'Your model and its key have been removed.'
    })

  function submit(event: SubmitEvent): void {
    event.preventDefault()
    void save()
  }
</script>

<form class="stack" novalidate onsubmit={submit} oninput={changed}>
  <Field label="Provider">
    {#snippet children(control)}
      <select {...control} bind:value={() => draft.provider, chooseProvider}>
        {#each providers as provider (provider)}<option value={provider}>
            {providerNames[provider]}
          </option>{/each}
      </select>
    {/snippet}
  </Field>
  <AddressField {draft} bind:calledBy oninput={typeAddress} />
  <KeyField
    bind:value={draft.apiKey}
    savedEnding={draft.savedKeyEnding}
    {calledBy}
    optional={draft.address !== undefined}
  />

  <ModelField
    label="Model"
    empty="Choose a model"
    {offered}
    bind:value={() => draft.model, (model) => draft.chooseModel(model)}
  >
    {#snippet action()}<Button busy={attempt.doing === 'list'} onclick={list}>List models</Button>{/snippet}
  </ModelField>
  <div class="field-pair">
    <ModelField
      label="Fast model"
      hint="Optional, for short tasks."
      empty="The same model"
      {offered}
      bind:value={draft.fastModel}
    />
    <Field
      label="Context size"
      hint={draft.provider === 'ollama'
        ? 'In tokens. More needs more memory.'
        : 'In tokens, if the server does not say.'}
    >
      {#snippet children(control)}
        <input
          {...control}
          type="number"
          min="1024"
          step="1024"
          placeholder={draft.provider === 'ollama' ? '16384' : 'Automatic'}
          bind:value={draft.contextTokens}
        />
      {/snippet}
    </Field>
  </div>
  <Switch
    label="Guided"
    hint={guidedHint}
    checked={draft.guided ?? false}
    onchange={(guided) => ((done = undefined), draft.chooseGuided(guided))}
  />

  <div class="row actions">
    <Button type="submit" variant="primary" busy={attempt.doing === 'save'}>Save</Button>
    <Button onclick={attempt.doing === 'test' ? changed : test}>
      {attempt.doing === 'test' ? 'Stop' : 'Test'}
    </Button>
    <p class="row hint" role="status">
      {#if attempt.doing === 'test'}<Spinner /> Testing. A local model may take a minute to load.{/if}
      {done ?? (draft.unsaved && !attempt.doing ? 'Not saved yet.' : '')}
      {#if report}<span class="visually-hidden">The test has finished.</span>{/if}
    </p>
    {#if modelState.choice?.source === 'own'}
      <Button variant="danger" busy={attempt.doing === 'remove'} onclick={remove}>Remove</Button>
    {/if}
  </div>
  <Problem problem={attempt.problem} />
  {#if report}<TestReport {report} />{/if}
</form>

<style>
  [role='status'] {
    flex: 1;
    padding-left: var(--space-1);
  }
</style>
