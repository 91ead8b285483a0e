<script lang="ts">
  import { defaultBaseUrls } from '@inkwarden/agent-client'
  import {
    ImageSettingsInput,
    keyEnding,
    ModelAddress,
    type Caller,
    type ImageChoice,
  } from '@inkwarden/protocol'
  import { untrack } from 'svelte'
  import { api } from '../api'
  import AddressField from '../models/AddressField.svelte'
  import { browserKey, forgetBrowserKey, saveWithKey } from '../models/browser-key'
  import KeyField from '../models/KeyField.svelte'
  import { checked } from '../models/model-draft.svelte'
  import ModelField from '../models/ModelField.svelte'
  import { getProject } from '../project/project.svelte'
  import { Button, ErrorNotice, Field, Task } from '../ui'

  /** The person's own endpoint, if they have one. */
  let { own = $bindable() }: { own: ImageChoice | undefined } = $props()
  const personId = getProject().person.id
  const task = new Task()
  const callers = {
    browser: 'Called by the browser: this tab talks to the image server directly, so that must allow CORS.',
    server: 'Called by the Inkwarden server.',
  }

  const saved = () => ({
    baseUrl: own?.baseUrl ?? defaultBaseUrls.openai,
    model: own?.model ?? '',
    size: own?.size ?? '',
    apiKey: undefined as string | undefined,
  })
  let fields = $state(untrack(saved))
  let calledBy: Caller | undefined = $state()
  let done: string | undefined = $state()

  const parsed = $derived(ModelAddress.safeParse(fields.baseUrl))
  const validAddress = $derived(parsed.data)
  const draft = {
    get address() {
      return fields.baseUrl
    },
    get validAddress() {
      return validAddress
    },
    get addressProblem() {
      return parsed.error?.issues[0]?.message
    },
  }
  const savedEnding = $derived.by(() => {
    if (!validAddress || own?.baseUrl !== validAddress) return undefined
    const key = browserKey(personId, validAddress, 'image')
    return own.calledBy === 'server' ? own.keyEnding : key && keyEnding(key)
  })

  async function change(message: string, work: () => Promise<ImageChoice | undefined>): Promise<void> {
    done = undefined
    if (!(await task.run(async () => (own = await work())))) return
    fields = saved()
    done = message
  }

  function save(event: SubmitEvent): void {
    event.preventDefault()
    void change('Saved.', () => {
      const size = fields.size.trim() || undefined
      const { apiKey, ...settings } = checked(ImageSettingsInput.safeParse({ ...fields, size }))
      return saveWithKey({ personId, address: settings.baseUrl, purpose: 'image' }, apiKey, (apiKey) =>
        api('PUT /api/image-model', { body: { ...settings, apiKey } }),
      )
    })
  }

  const remove = () =>
    change('Your image model and its key have been removed.', async () => {
      await api('DELETE /api/image-model')
      return void forgetBrowserKey(personId, 'image')
    })
</script>

<form class="stack" novalidate onsubmit={save} oninput={() => (done = undefined)}>
  <AddressField {draft} {callers} bind:calledBy oninput={(address) => (fields.baseUrl = address)} />
  <KeyField
    bind:value={fields.apiKey}
    {savedEnding}
    {calledBy}
    optional={validAddress !== defaultBaseUrls.openai}
  />
  <div class="field-pair">
    <ModelField label="Model" empty="Such as gpt-image-1" offered={[]} bind:value={fields.model} />
    <Field label="Size" hint="In pixels, such as 1024x1536.">
      {#snippet children(control)}
        <input {...control} placeholder="The model’s own" autocomplete="off" bind:value={fields.size} />
      {/snippet}
    </Field>
  </div>
  <div class="row">
    <Button type="submit" variant="primary" busy={task.busy}>Save</Button>
    <p class="hint" role="status">{done}</p>
    {#if own}<Button variant="danger" onclick={remove}>Remove</Button>{/if}
  </div>
  <ErrorNotice error={task.error} />
</form>

<style>
  [role='status'] {
    flex: 1;
    padding-left: var(--space-1);
  }
</style>
