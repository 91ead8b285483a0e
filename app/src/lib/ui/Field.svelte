<script lang="ts">
  import type { Snippet } from 'svelte'

  interface Props {
    label: string
    hint?: string
    /** Spread the argument on the control, to tie it to the label and the hint. */
    children: Snippet<[{ id: string; 'aria-describedby': string | undefined }]>
  }

  let { label, hint, children }: Props = $props()
  const id = $props.id()
</script>

<div class="field">
  <label for={id}>{label}</label>
  {@render children({ id, 'aria-describedby': hint ? `${id}-hint` : undefined })}
  {#if hint}<p class="hint" id="{id}-hint">{hint}</p>{/if}
</div>

<style>
  .field {
    display: flex;
    flex-direction: column;
    gap: var(--space-1);
    min-width: 0;
  }

  label {
    color: var(--ink-soft);
    font-size: var(--text-sm);
    font-weight: 500;
  }
</style>
