<script lang="ts">
  import Replace from '@lucide/svelte/icons/replace'
  import SearchX from '@lucide/svelte/icons/search-x'
  import { getProject } from '../project/project.svelte'
  import { offerUndo } from '../project/undo'
  import { Button, Dialog, EmptyState, ErrorNotice, Field, Spinner, Task } from '../ui'
  import { count, figure } from '../wording'
  import Findings from './Findings.svelte'
  import { Replacement } from './replacement.svelte'

  let { find, replace, onclose }: { find?: string; replace?: string; onclose: () => void } = $props()

  const project = getProject()
  // svelte-ignore state_referenced_locally
  const replacement = new Replacement(project, find, replace)
  const task = new Task()
  const form = $props.id()
  const open = project.story.findNote(project.openNoteId)
  const scopes = open ? [open, ...project.story.ancestors(open)].reverse() : []

  const { preview, searching, places, notes, changedDetails } = $derived(replacement)
  const ready = $derived(!searching && places + changedDetails > 0)
  const deletes = $derived(replacement.replace.trim() === '')
  const extent = $derived(
    [
      places > 0 && `${count(places, 'place')} in ${count(notes.length, 'note')}`,
      changedDetails > 0 && count(changedDetails, 'detail'),
    ]
      .filter(Boolean)
      .join(' and '),
  )

  async function submit(event: SubmitEvent): Promise<void> {
    event.preventDefault()
    if (!ready || task.busy) return
    await task.run(async () => {
      const card = await replacement.send()
      // The summary starts with Replace or Delete.
      offerUndo(`${card.lines[0]!.summary.replace(/^\w+/, '$&d')}.`, card)
      onclose()
    })
  }

  /** Enter with nothing in “Replace with” is more often a wish to search than to delete. */
  function guardEnter(event: KeyboardEvent): void {
    if (event.key === 'Enter' && deletes) event.preventDefault()
  }
</script>

<Dialog title="Replace across the project" size="lg" {onclose}>
  <form id={form} onsubmit={submit}>
    <Field label="Find">
      {#snippet children(control)}
        <input
          {...control}
          bind:value={replacement.find}
          onkeydown={guardEnter}
          maxlength="1000"
          autocomplete="off"
          data-autofocus={find ? undefined : ''}
        />
      {/snippet}
    </Field>
    <Field label="Replace with">
      {#snippet children(control)}
        <input
          {...control}
          bind:value={replacement.replace}
          onkeydown={guardEnter}
          maxlength="1000"
          autocomplete="off"
          data-autofocus={find ? '' : undefined}
        />
      {/snippet}
    </Field>
    <select aria-label="Where" bind:value={replacement.within}>
      <option value="">Everywhere</option>
      {#each scopes as { id, title } (id)}<option value={id}>Only in “{title}”</option>{/each}
    </select>
    <label class="row"><input type="checkbox" bind:checked={replacement.matchCase} /> Match case</label>
  </form>
  <ErrorNotice error={task.error ?? replacement.error} />

  {#if preview && preview.notes.length + preview.details.length > 0}
    <div aria-busy={searching}>
      {#if preview.forms.length > 1}
        <p class="hint forms">
          Found as {preview.forms
            .slice(0, 6)
            .map(({ found, count }) => `${found} (${figure(count)})`)
            .join(', ')}. Each keeps its capitals; Match case leaves the other spellings alone.
        </p>
      {/if}
      <Findings {replacement} {preview} />
    </div>
  {:else if preview}
    <EmptyState icon={SearchX} title="Nothing to replace">
      Only whole words are found, so check the spelling.
    </EmptyState>
  {:else if !searching && !replacement.error}
    <EmptyState icon={Replace} title="Rename someone, or change a word everywhere">
      Whole words are found, in footnotes too. You see where before anything changes, and can undo it.
    </EmptyState>
  {/if}

  {#snippet actions()}
    <p class="row hint extent" role="status">
      {#if searching}<Spinner /> Searching…{:else}{extent}{/if}
    </p>
    <Button variant="ghost" onclick={onclose}>Cancel</Button>
    <Button type="submit" {form} variant="primary" busy={task.busy} disabled={!ready}>
      {deletes && ready ? 'Delete all' : 'Replace all'}
    </Button>
  {/snippet}
</Dialog>

<style>
  form {
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 1fr));
    gap: var(--space-3);
  }

  .forms {
    padding-bottom: var(--space-3);
  }

  .extent {
    flex: 1 1 0;
  }

  input[type='checkbox'] {
    width: 1rem;
    height: 1rem;
    margin: 0;
  }
</style>
