<!-- @component A scene's backdrop, music and cast on stage. -->
<script lang="ts">
  import type { RecordOf, ScriptScene } from '@inkwarden/protocol'
  import X from '@lucide/svelte/icons/x'
  import AssetPicker from '../../assets/AssetPicker.svelte'
  import { getProject } from '../../project/project.svelte'
  import { Field, IconButton } from '../../ui'
  import NotePicker from '../../views/fields/NotePicker.svelte'
  import { getLens } from '../../views/lens.svelte'
  import { updateRecord } from '../../views/records'
  import { getEditing } from './editing'

  let { scene }: { scene: ScriptScene } = $props()
  const project = getProject()
  const lens = getLens()
  const editing = getEditing()
  /** As stored, so that someone who is in the trash can be taken off. */
  const stored = $derived(lens.story.records.get(scene.id) as RecordOf<'graphScene'> | undefined)
  const cast = $derived((stored?.cast ?? []).flatMap((id) => project.story.storedNote(id) ?? []))
  const summary = $derived(
    [scene.backdrop, scene.music]
      .flatMap((id) => project.story.find('asset', id)?.name ?? [])
      .concat(cast.map(({ title }) => title))
      .join(' · '),
  )
  const assets = [
    { field: 'backdrop', label: 'Backdrop', kind: 'image' },
    { field: 'music', label: 'Music', kind: 'sound' },
  ] as const
  let open = $state(false)
  let saving: Promise<unknown> = Promise.resolve()

  /** Each change starts from the one before it. */
  function recast(change: (ids: string[]) => string[]): Promise<unknown> {
    const { id } = scene
    return (saving = saving.then(() => {
      const ids = change(project.story.find('graphScene', id)?.cast ?? [])
      return updateRecord(project, id, { cast: ids.length > 0 ? ids : null })
    }))
  }
</script>

<details bind:open>
  <summary class="truncate">Staging <span class="hint">{summary || 'An empty stage'}</span></summary>
  {#if open}
    <div class="stack">
      {#each assets as { field, label, kind } (field)}
        <Field {label}>
          {#snippet children(control)}
            <AssetPicker
              {...control}
              {kind}
              value={scene[field]}
              readonly={editing.readonly}
              onchoose={(id) => updateRecord(project, scene.id, { [field]: id ?? null })}
            />
          {/snippet}
        </Field>
      {/each}
      <Field label="On stage">
        {#snippet children(control)}
          <NotePicker
            {...control}
            kinds={['character']}
            exclude={scene.cast}
            placeholder={editing.readonly ? '' : 'Add a character…'}
            readonly={editing.readonly}
            onchoose={(id) => id && recast((ids) => [...ids, id])}
          />
        {/snippet}
      </Field>
      <ul class="plain-list row" aria-label="Cast on stage">
        {#each cast as { id, title } (id)}
          <li class="row">
            <span class="truncate">{title}</span>
            {#if !editing.readonly}
              <IconButton
                icon={X}
                label="Take {title} off the stage"
                onclick={() => recast((ids) => ids.filter((other) => other !== id))}
              />
            {/if}
          </li>
        {/each}
      </ul>
    </div>
  {/if}
</details>

<style>
  summary {
    padding-block: var(--space-1);
    font-weight: 600;
    cursor: pointer;
  }

  summary span {
    margin-left: var(--space-1);
    font-weight: 400;
  }

  .stack {
    gap: var(--space-2);
    margin-top: var(--space-2);
  }

  ul {
    flex-wrap: wrap;
  }

  li {
    gap: 0;
    max-width: 100%;
    border-radius: 1rem;
    background: var(--accent-soft);
  }

  li span {
    padding-inline: var(--space-3) 0;
  }

  li span:last-child {
    padding: var(--space-1) var(--space-3);
  }
</style>
