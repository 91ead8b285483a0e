<script lang="ts">
  import { Button } from '$lib/ui'

  interface Props {
    installed: string[]
    disabled: boolean
    ondownload: (model: string) => void
  }

  let { installed, disabled, ondownload }: Props = $props()

  /** All call tools. Sizes are in GB; `memory` leaves room for the default context and for the rest of the computer. */
  const suggestions = [
    { memory: 8, model: 'qwen3:4b-instruct', download: 2.5 },
    { memory: 16, model: 'qwen3:8b', download: 5.2 },
    { memory: 24, model: 'qwen3:14b', download: 9.3 },
    { memory: 32, model: 'qwen3:30b-instruct', download: 19 },
  ]
</script>

<ul class="plain-list" aria-label="Suggested models">
  {#each suggestions as { memory, model, download } (model)}
    <li class="row">
      <div>
        <p>For {memory} GB of memory</p>
        <p class="hint">{model} · {download} GB</p>
      </div>
      {#if installed.includes(model)}
        <span class="hint">Downloaded</span>
      {:else}
        <Button size="sm" aria-label="Download {model}" {disabled} onclick={() => ondownload(model)}>
          Download
        </Button>
      {/if}
    </li>
  {/each}
</ul>

<style>
  li {
    justify-content: space-between;
    padding-block: 0.375rem;
    font-size: var(--text-sm);
  }

  li + li {
    border-top: 1px solid var(--line);
  }
</style>
