<!-- @component A choice among lower-case words that is saved at once. If saving fails, it shows `value` again. -->
<script lang="ts" generics="Option extends string">
  import type { HTMLSelectAttributes } from 'svelte/elements'
  import { capital } from '../wording'

  interface Props extends HTMLSelectAttributes {
    options: readonly Option[]
    value: Option
    /** Resolves, never rejects, once `value` is up to date. */
    onchoose: (option: Option) => Promise<unknown>
  }

  let { options, value, onchoose, ...rest }: Props = $props()
  let chosen: Option | undefined = $state()

  async function choose(option: Option): Promise<void> {
    chosen = option
    await onchoose(option)
    if (chosen === option) chosen = undefined
  }
</script>

<select {...rest} bind:value={() => chosen ?? value, choose}>
  {#each options as option (option)}<option value={option}>{capital(option)}</option>{/each}
</select>
