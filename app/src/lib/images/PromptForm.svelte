<script lang="ts">
  import { creditsPerImage, limits, type ImageChoice } from '@inkwarden/protocol'
  import Sparkles from '@lucide/svelte/icons/sparkles'
  import { Button, Field, Spinner, Switch } from '../ui'
  import type { Studio } from './studio.svelte'

  let { studio, choice }: { studio: Studio; choice: ImageChoice } = $props()
  const drafting = $derived(studio.doing === 'draft')
  const generating = $derived(studio.doing === 'generate')
  const ready = $derived(!studio.doing && studio.prompt.trim() !== '')
  const activities: Record<string, string> = { loading: 'Loading the model…', reading: 'Reading the note…' }

  function submit(event: Event): void {
    event.preventDefault()
    if (generating && event.type === 'submit') studio.stop()
    else if (ready) void studio.generate()
  }
</script>

<form class="stack" onsubmit={submit}>
  <div class="stack prompt">
    <Field label="Prompt">
      {#snippet children(control)}
        <textarea
          {...control}
          rows="10"
          maxlength={limits.synopsis}
          placeholder={studio.direct
            ? 'Describe the picture in your own words.'
            : 'Describe the picture, or have it drafted from the note.'}
          readonly={drafting}
          {@attach (element) => element.focus()}
          onkeydown={(event) => event.key === 'Enter' && (event.metaKey || event.ctrlKey) && submit(event)}
          bind:value={
            () => (drafting && studio.answer?.text) || studio.prompt, (text) => (studio.prompt = text)
          }></textarea>
      {/snippet}
    </Field>
    <div class="row">
      {#if !studio.direct || drafting}
        <Button
          size="sm"
          icon={drafting ? undefined : Sparkles}
          disabled={generating}
          onclick={() => (drafting ? studio.stop() : studio.draft())}
        >
          {drafting ? 'Stop' : 'Draft from the note'}
        </Button>
      {/if}
      {#if studio.displaced && !drafting}
        <Button size="sm" variant="ghost" onclick={() => studio.replacePrompt(studio.displaced ?? '')}>
          Previous prompt
        </Button>
      {/if}
      <p class="row hint" role="status">
        {#if drafting}
          <Spinner />
          {activities[studio.answer?.activity ?? ''] ?? 'Drafting…'}
        {:else}
          {studio.answer?.shortened.join(' ')}
        {/if}
      </p>
    </div>
  </div>

  <Switch
    label="Direct"
    hint="Send only your own words, without the visual style."
    checked={studio.direct}
    onchange={(direct) => (studio.direct = direct)}
  />
  {#if !studio.direct}
    <Field label="Visual style" hint="Goes with every prompt in this project.">
      {#snippet children(control)}
        <textarea
          {...control}
          rows="3"
          maxlength={limits.synopsis}
          placeholder="Such as: ink and grey wash, soft light, no colour"
          onblur={() => studio.saveStyle()}
          bind:value={() => studio.style, (text) => studio.typeStyle(text)}></textarea>
      {/snippet}
    </Field>
  {/if}

  <div class="row">
    <Button
      type="submit"
      variant={generating || studio.chosen ? 'secondary' : 'primary'}
      disabled={!ready && !generating}
    >
      {generating ? 'Stop' : 'Generate'}
    </Button>
    <p class="hint model">
      With {choice.model}{choice.source === 'credits' ? `, for ${creditsPerImage} credits` : ''}
    </p>
  </div>
</form>

<style>
  .prompt {
    gap: var(--space-2);
  }

  .prompt .row {
    flex-wrap: wrap;
  }

  .model {
    overflow-wrap: anywhere;
  }
</style>
