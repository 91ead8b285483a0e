<!-- @component A text field that is as tall as its text. -->
<script lang="ts">
  import type { HTMLTextareaAttributes } from 'svelte/elements'

  interface Props extends HTMLTextareaAttributes {
    value: string
    /** No box: it looks like the text around it. */
    bare?: boolean
  }

  let { value = $bindable(), bare, rows = 1, ...rest }: Props = $props()
</script>

<!-- An unseen copy of the text gives the field its height. -->
<div class={{ bare }} data-text="{value} "><textarea {...rest} {rows} bind:value></textarea></div>

<style>
  div {
    display: grid;
    grid-template-columns: 100%;
  }

  div::after,
  textarea {
    grid-area: 1 / 1;
    padding: var(--field-padding, 0.375rem 0.625rem);
    overflow-wrap: anywhere;
    letter-spacing: inherit;
    white-space: pre-wrap;
  }

  div::after {
    border: 1px solid;
    content: attr(data-text);
    visibility: hidden;
  }

  textarea {
    overflow: hidden;
    resize: none;
  }

  textarea:read-only {
    border-color: var(--line);
    background: none;
  }

  .bare::after,
  .bare textarea {
    padding: 0;
    border: 0;
    border-radius: 0;
    outline: none;
    background: none;
  }
</style>
