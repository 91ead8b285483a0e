<script lang="ts">
  import type { Preview } from '@inkwarden/protocol'
  import { Diff } from '../ui'

  let { preview }: { preview: Preview } = $props()
</script>

{#if preview.diff?.length}<Diff parts={preview.diff} />{/if}
{#if preview.fields?.length}
  <dl>
    {#each preview.fields as { name, before, after }, index (index)}
      <dt>{name}</dt>
      <dd>
        {#if before}<del>{before}</del> →{/if}
        {#if after}<ins>{after}</ins>{:else}nothing{/if}
      </dd>
    {/each}
  </dl>
{/if}
{#if preview.impact?.length}
  <ul>
    {#each preview.impact as consequence, index (index)}<li>{consequence}</li>{/each}
  </ul>
{/if}

<style>
  dl {
    display: grid;
    grid-template-columns: fit-content(40%) 1fr;
    gap: var(--space-1) var(--space-3);
    margin: 0;
    overflow-wrap: anywhere;
  }

  dt {
    color: var(--ink-faint);
  }

  dt::first-letter {
    text-transform: uppercase;
  }

  dd {
    margin: 0;
  }

  del {
    color: var(--danger);
  }

  ins {
    color: var(--success);
    text-decoration: none;
  }

  ul {
    margin: 0;
    padding-left: 1.2em;
    list-style: disc;
    color: var(--ink-soft);
  }
</style>
