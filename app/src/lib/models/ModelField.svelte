<script lang="ts">
  import { tick, type Snippet } from 'svelte'
  import { Field } from '$lib/ui'

  interface Props {
    label: string
    hint?: string
    value: string
    /** The server's models. With none, the name is typed. */
    offered: string[]
    /** What an empty value means. */
    empty: string
    /** Goes beside the control. */
    action?: Snippet
  }

  let { label, hint, value = $bindable(), offered, empty, action }: Props = $props()

  /** No model has this name, because names are trimmed. */
  const another = ' '
  /** The list that the person has set aside in order to type a name. */
  let setAside: string[] | undefined = $state.raw()
  let input: HTMLInputElement | undefined = $state()
  const options = $derived(value && !offered.includes(value) ? [value, ...offered] : offered)

  async function choose(name: string): Promise<void> {
    if (name !== another) return void (value = name)
    setAside = offered
    await tick()
    input?.select()
  }
</script>

<Field {label} {hint}>
  {#snippet children(control)}
    <div class="row">
      {#if offered.length > 0 && offered !== setAside}
        <select {...control} bind:value={() => value, choose}>
          <option value="">{empty}</option>
          {#each options as name (name)}<option>{name}</option>{/each}
          <option value={another}>Type another name…</option>
        </select>
      {:else}
        <input
          {...control}
          bind:this={input}
          bind:value
          placeholder={empty}
          autocomplete="off"
          autocapitalize="off"
          spellcheck="false"
        />
      {/if}
      {@render action?.()}
    </div>
  {/snippet}
</Field>
