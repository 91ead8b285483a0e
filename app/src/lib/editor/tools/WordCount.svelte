<script lang="ts">
  import { fieldsOf } from '@inkwarden/protocol'
  import { countWords } from '@inkwarden/protocol/document'
  import { Button, Dialog, ErrorNotice, Field, Task } from '../../ui'
  import { count, figure } from '../../wording'
  import type { Page } from '../page.svelte'

  let { page }: { page: Page } = $props()
  const { project, noteId } = $derived(page)
  const id = $props.id()
  const saving = new Task()
  let setting = $state(false)
  let wanted: number | null = $state(null)

  const note = $derived(project.story.findNote(noteId))
  const takesTarget = $derived(note !== undefined && fieldsOf(note.kind).includes('targetWords'))
  const target = $derived(takesTarget ? note?.targetWords : undefined)
  /** A chapter counts its scenes too. */
  const words = $derived(project.totalWords(noteId) - (project.words.get(noteId) ?? 0) + page.survey.words)
  const selected = $derived(countWords(page.selectedText))
  const label = $derived.by(() => {
    if (selected > 0) return `${count(selected, 'word')} selected`
    return target ? `${figure(words)} of ${count(target, 'word')}` : count(words, 'word')
  })

  function begin(): void {
    wanted = target ?? null
    setting = true
  }

  async function save(event: SubmitEvent): Promise<void> {
    event.preventDefault()
    const fields = { targetWords: wanted || null }
    if (await saving.run(() => project.send([{ type: 'note.update', note: noteId, fields }]))) setting = false
  }
</script>

{#snippet tally()}
  {#if target}
    <span class={['ring', { met: words >= target }]} style:--share={Math.round((100 * words) / target)}
    ></span>
  {/if}
  {label}
{/snippet}

{#if takesTarget && project.may('note.update', noteId)}
  <button class="words" title={target ? 'Change the target' : 'Set a target'} onclick={begin}>
    {@render tally()}
  </button>
{:else}
  <p class="words">{@render tally()}</p>
{/if}

{#if setting}
  <Dialog title="Target length" onclose={() => (setting = false)}>
    <form {id} class="stack" onsubmit={save}>
      <Field label="Words" hint="It has {count(words, 'word')} now. Leave this empty for no target.">
        {#snippet children(control)}
          <input {...control} bind:value={wanted} type="number" min="0" max="10000000" data-autofocus />
        {/snippet}
      </Field>
      <ErrorNotice error={saving.error} />
    </form>
    {#snippet actions()}
      <Button type="submit" form={id} variant="primary" busy={saving.busy}>Save</Button>
    {/snippet}
  </Dialog>
{/if}

<style>
  .words {
    display: flex;
    flex: none;
    align-items: center;
    gap: 0.375rem;
    height: var(--control-sm);
    padding-inline: 0.375rem;
    border-radius: var(--radius);
    font-variant-numeric: tabular-nums;
  }

  button:hover {
    background: var(--hover);
  }

  .ring {
    width: 0.875rem;
    height: 0.875rem;
    border-radius: 50%;
    background: conic-gradient(var(--accent) calc(var(--share) * 1%), var(--line-strong) 0);
    mask: radial-gradient(closest-side, transparent 58%, black 64%);
  }

  .met {
    background: var(--success);
  }
</style>
