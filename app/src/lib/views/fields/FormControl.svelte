<script lang="ts">
  import { limits, threadColours } from '@inkwarden/protocol'
  import { Field } from '../../ui'
  import { capital } from '../../wording'
  import { threadColour } from '../colours'
  import type { Control, FormType } from './forms'
  import ReadingHint from './ReadingHint.svelte'
  import { dateReading } from './readings'
  import ReferencePicker from './ReferencePicker.svelte'

  interface Props {
    of: FormType
    control: Control
    value: unknown
    readonly: boolean
    /** It takes the focus when its dialog opens. */
    first: boolean
    onchange: (value: unknown) => void
  }

  let { of, control, value, readonly, first, onchange }: Props = $props()
  const id = $props.id()
  const { field, label, input, hint, required, placeholder, likely, exclude } = $derived(control)
  const text = $derived(typeof value === 'string' ? value : '')
  const reading = $derived(input === 'date' && text.trim() ? dateReading(text.trim()) : undefined)
  const shared = $derived({ readonly, required, placeholder, 'data-autofocus': first || undefined })
</script>

{#if input === 'flag'}
  <label class="row">
    <input type="checkbox" disabled={readonly} bind:checked={() => value === true, onchange} />
    {label}
  </label>
{:else if input === 'colour'}
  <fieldset class="row" disabled={readonly}>
    <legend>{label}</legend>
    {#each threadColours as colour (colour)}
      <input
        type="radio"
        name={id}
        aria-label={capital(colour)}
        title={capital(colour)}
        style:background={threadColour(colour)}
        checked={value === colour}
        onchange={() => onchange(colour)}
      />
    {/each}
  </fieldset>
{:else}
  <Field {label} {hint}>
    {#snippet children(tied)}
      {#if input === 'reference'}
        <ReferencePicker
          {...tied}
          {...shared}
          {of}
          {field}
          {likely}
          {exclude}
          value={text}
          onchoose={onchange}
        />
      {:else if input === 'text'}
        <textarea {...tied} {...shared} rows="2" maxlength={limits.synopsis} bind:value={() => text, onchange}
        ></textarea>
      {:else if typeof input === 'string'}
        <input
          {...tied}
          {...shared}
          {...reading && { 'aria-describedby': id }}
          maxlength={limits.title}
          autocomplete="off"
          bind:value={() => text, onchange}
        />
        <ReadingHint {id} {reading} />
      {:else}
        <select {...tied} disabled={readonly} bind:value={() => text, onchange}>
          {#each input as option (option)}<option value={option}>{capital(option)}</option>{/each}
        </select>
      {/if}
    {/snippet}
  </Field>
{/if}

<style>
  fieldset {
    flex-wrap: wrap;
  }

  legend {
    margin-bottom: var(--space-1);
    color: var(--ink-soft);
    font-size: var(--text-sm);
    font-weight: 500;
  }

  [type='radio'] {
    width: var(--control-sm);
    height: var(--control-sm);
    margin: 0;
    border: 3px solid var(--paper);
    border-radius: 50%;
    outline-offset: 3px;
    appearance: none;
  }

  [type='radio']:checked {
    box-shadow: 0 0 0 2px var(--ink);
  }
</style>
