<script lang="ts">
  interface Props {
    label: string
    hint?: string
    /** The switch shows only this, so a change that the server refuses never looks made. */
    checked: boolean
    disabled?: boolean
    onchange: (checked: boolean) => void
  }

  let { label, hint, checked, disabled, onchange }: Props = $props()
  const id = $props.id()
</script>

<div class="switch">
  <div>
    <label for={id}>{label}</label>
    {#if hint}<p class="hint" id="{id}-hint">{hint}</p>{/if}
  </div>
  <button
    {id}
    {disabled}
    type="button"
    role="switch"
    aria-label={label}
    aria-checked={checked}
    aria-describedby={hint ? `${id}-hint` : undefined}
    onclick={() => onchange(!checked)}
  ></button>
</div>

<style>
  .switch {
    display: flex;
    justify-content: space-between;
    gap: var(--space-5);
  }

  label {
    font-weight: 500;
  }

  button {
    flex: none;
    width: 2.5rem;
    height: 1.5rem;
    padding: 3px;
    border-radius: 1rem;
    background: var(--line-strong);
  }

  button::before {
    display: block;
    width: 1.125rem;
    height: 1.125rem;
    border-radius: 50%;
    background: var(--ink-faint);
    content: '';
    transition: translate 0.12s;
  }

  button[aria-checked='true'] {
    background: var(--accent);
  }

  button[aria-checked='true']::before {
    background: var(--on-accent);
    translate: 1rem;
  }

  button:disabled {
    cursor: default;
    opacity: 0.5;
  }
</style>
