<script lang="ts">
  import X from '@lucide/svelte/icons/x'
  import type { Attachment } from 'svelte/attachments'
  import Button from './Button.svelte'
  import IconButton from './IconButton.svelte'
  import { toastError, toasts, type Toast } from './toasts.svelte'

  const showMilliseconds = 8_000

  /** A toast leaves by itself, but not from under the pointer or the focus. */
  function expiry(toast: Toast): Attachment {
    return (element) => {
      const timer = setInterval(() => {
        if (!element.matches(':hover, :focus-within')) toasts.delete(toast)
      }, showMilliseconds)
      return () => clearInterval(timer)
    }
  }

  /** What had the focus before a toast took it. */
  let origin: HTMLElement | undefined

  function remember({ currentTarget, relatedTarget }: FocusEvent & { currentTarget: HTMLElement }): void {
    if (relatedTarget instanceof HTMLElement && !currentTarget.contains(relatedTarget)) origin = relatedTarget
  }

  function dismiss(toast: Toast): void {
    origin?.focus({ preventScroll: true })
    origin = undefined
    toasts.delete(toast)
  }

  function act(toast: Toast): void {
    dismiss(toast)
    toast.action?.run().catch(toastError)
  }
</script>

<section aria-label="Notifications" aria-live="polite" onfocusin={remember}>
  {#each toasts as toast (toast)}
    <div class="toast row" {@attach expiry(toast)}>
      <div class="words">
        <p class={{ failure: toast.remedy }}>{toast.message}</p>
        {#if toast.detail}<p class="hint">{toast.detail}</p>{/if}
        {#if toast.remedy}<p>{toast.remedy}</p>{/if}
      </div>
      {#if toast.action}<Button size="sm" onclick={() => act(toast)}>{toast.action.label}</Button>{/if}
      <IconButton icon={X} label="Dismiss" onclick={() => dismiss(toast)} />
    </div>
  {/each}
</section>

<style>
  section {
    position: fixed;
    inset: auto var(--space-2) var(--space-5);
    z-index: var(--layer-toast);
    display: grid;
    justify-items: center;
    gap: var(--space-2);
    pointer-events: none;
  }

  .toast {
    max-width: 32rem;
    padding: var(--space-2) var(--space-2) var(--space-2) var(--space-4);
    border: 1px solid var(--line);
    border-radius: var(--radius-lg);
    background: var(--raised);
    box-shadow: var(--shadow);
    font-size: var(--text-sm);
    pointer-events: auto;
  }

  .words {
    margin-right: var(--space-2);
    overflow-wrap: anywhere;
  }

  .failure {
    color: var(--danger);
    font-weight: 500;
  }
</style>
