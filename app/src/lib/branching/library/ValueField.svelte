<!-- @component The field for a value of a variable's type. It reports only values that fit. -->
<script lang="ts">
  import { limits } from '@inkwarden/protocol'
  import type { Value, ValueType } from '@inkwarden/protocol/rules'

  interface Props {
    id: string
    type: ValueType
    value: Value
    onchange: (value: Value) => void
  }

  let { id, type, value, onchange }: Props = $props()
  const options = $derived(type.kind === 'boolean' ? [false, true] : type.choices)
</script>

{#if options}
  <select {id} bind:value={() => value, onchange}>
    {#each options as option (option)}<option value={option}>{option}</option>{/each}
  </select>
{:else if type.kind === 'number'}
  <input
    {id}
    {value}
    type="number"
    required
    min={-limits.variableNumber}
    max={limits.variableNumber}
    onchange={({ currentTarget }) => currentTarget.reportValidity() && onchange(currentTarget.valueAsNumber)}
  />
{:else}
  <input
    {id}
    {value}
    maxlength={limits.title}
    onchange={({ currentTarget }) => onchange(currentTarget.value)}
  />
{/if}
