<!-- @component A note's tags or aliases, as chips. -->
<script lang="ts">
  import { limits, type Note } from '@inkwarden/protocol'
  import X from '@lucide/svelte/icons/x'
  import { getNoteActions } from '../binder/note-actions.svelte'
  import { getProject } from '../project/project.svelte'
  import { Field } from '../ui'
  import { capital } from '../wording'

  let { note, field, placeholder }: { note: Note; field: 'tags' | 'aliases'; placeholder: string } = $props()
  const project = getProject()
  const actions = getNoteActions()
  const editable = $derived(project.may('note.update', note.id))
  let typed = $state('')
  let input: HTMLInputElement

  function change(edit: (labels: string[]) => string[]): Promise<boolean> {
    const name = field
    return actions.update(note.id, (current) => ({ [name]: edit(current[name]) }))
  }

  async function add(): Promise<void> {
    const label = typed.trim()
    typed = ''
    if (label && !(await change((labels) => [...new Set([...labels, label])]))) typed ||= label
  }

  function remove(label: string): void {
    input.focus()
    void change((labels) => labels.filter((other) => other !== label))
  }
</script>

<Field label={capital(field)}>
  {#snippet children(control)}
    <div class={['labels', { editable }]}>
      {#each new Set(note[field]) as label (label)}
        <span class="chip">
          <span class="truncate">{label}</span>
          {#if editable}
            <button aria-label="Remove {label}" onclick={() => remove(label)}><X size={12} /></button>
          {/if}
        </span>
      {/each}
      <input
        {...control}
        bind:this={input}
        bind:value={typed}
        placeholder={editable ? placeholder : note[field].length > 0 ? '' : 'None'}
        readonly={!editable}
        maxlength={limits.title}
        enterkeyhint="enter"
        onkeydown={({ key, isComposing }) => key === 'Enter' && !isComposing && add()}
        onblur={add}
      />
    </div>
  {/snippet}
</Field>

<style>
  .labels {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: var(--space-1);
    min-height: var(--control);
    padding: var(--space-1);
    border: 1px solid var(--line);
    border-radius: var(--radius);
  }

  .editable {
    border-color: var(--line-strong);
    background: var(--raised);
  }

  .labels:has(input:focus-visible) {
    outline: 2px solid var(--accent);
    outline-offset: -1px;
  }

  .chip {
    display: flex;
    align-items: center;
    max-width: 100%;
    height: 1.5rem;
    padding-inline: var(--space-2);
    border-radius: 4px;
    background: var(--hover);
    font-size: var(--text-sm);
  }

  button {
    display: grid;
    flex: none;
    place-items: center;
    width: 1.5rem;
    height: 1.5rem;
    margin-right: calc(-1 * var(--space-2));
    color: var(--ink-faint);
  }

  input {
    flex: 1 1 6rem;
    width: 0;
    min-height: 1.5rem;
    padding: 0 0.375rem;
    border: 0;
    outline: none;
    background: none;
  }
</style>
