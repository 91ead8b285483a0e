<script lang="ts">
  import X from '@lucide/svelte/icons/x'
  import { Dialog } from 'bits-ui'
  import type { Snippet } from 'svelte'
  import IconButton from './IconButton.svelte'

  interface Props {
    title: string
    /** `lg` has a fixed height, so that it does not jump as its content changes. `finder` hangs from the top, and its title is only read out. */
    size?: 'md' | 'wide' | 'lg' | 'finder'
    /** Its content runs to the edges and does its own scrolling, as tabs do. */
    flush?: boolean
    /** It holds input that closing would lose, so a stray click outside does not close it. */
    filled?: boolean
    onclose: () => void
    children: Snippet
    actions?: Snippet
  }

  /** It is open for as long as it is mounted. */
  let { title, size = 'md', flush, filled, onclose, children, actions }: Props = $props()

  /** A field marked `data-autofocus` takes the focus; otherwise the dialog does, so that its title is read first. */
  function focusFirst(event: Event): void {
    event.preventDefault()
    const first = dialog?.querySelector<HTMLElement>('[data-autofocus]') ?? dialog
    first?.focus()
  }

  let dialog: HTMLElement | null = $state(null)
</script>

<Dialog.Root bind:open={() => true, () => onclose()}>
  <Dialog.Portal>
    <Dialog.Overlay>
      {#snippet child({ props })}<div {...props} class="scrim"></div>{/snippet}
    </Dialog.Overlay>
    <Dialog.Content
      bind:ref={dialog}
      onOpenAutoFocus={focusFirst}
      interactOutsideBehavior={filled ? 'ignore' : 'close'}
    >
      {#snippet child({ props })}
        <div {...props} class="dialog {size}">
          <div class="head">
            <Dialog.Title level={2}>
              {#snippet child({ props })}<h2
                  {...props}
                  class={size === 'finder' ? 'visually-hidden' : 'truncate'}
                >
                  {title}
                </h2>{/snippet}
            </Dialog.Title>
            <IconButton icon={X} label="Close" onclick={onclose} />
          </div>
          <div class={['body', { flush }]}>{@render children()}</div>
          {#if actions}<div class="row actions">{@render actions()}</div>{/if}
        </div>
      {/snippet}
    </Dialog.Content>
  </Dialog.Portal>
</Dialog.Root>

<style>
  .scrim,
  .dialog {
    position: fixed;
    inset: 0;
    z-index: var(--layer-dialog);
  }

  .scrim {
    background: var(--scrim);
  }

  .dialog {
    display: flex;
    flex-direction: column;
    width: min(28rem, 100vw - 1rem);
    height: fit-content;
    max-height: calc(100dvh - 1rem);
    margin: auto;
    border: 1px solid var(--line);
    border-radius: var(--radius-lg);
    outline: none;
    background: var(--paper);
    box-shadow: var(--shadow);
  }

  .wide {
    width: min(38rem, 100vw - 1rem);
  }

  .lg {
    width: min(46rem, 100vw - 1rem);
    height: 44rem;
  }

  .head {
    display: flex;
    align-items: center;
    justify-content: space-between;
    padding: var(--space-4) var(--space-4) var(--space-2) var(--space-5);
  }

  h2 {
    font: 500 1.1875rem / 1.4 var(--font-book);
  }

  .body {
    display: flex;
    flex: 1 1 auto;
    flex-direction: column;
    gap: var(--space-4);
    min-height: 0;
    padding: var(--space-1) var(--space-5) var(--space-5);
    overflow-y: auto;
  }

  .flush {
    --inset: var(--space-5);
    gap: 0;
    margin-top: calc(-1 * var(--space-2));
    padding: 0;
  }

  .finder {
    width: min(42rem, 100vw - 1rem);
    max-height: min(36rem, 84dvh);
    margin-top: min(12vh, 8vw);
  }

  .finder .head {
    position: absolute;
    top: 0;
    right: var(--space-3);
    height: 3.25rem;
    padding: 0;
  }

  .finder .body {
    margin: 0;
  }

  .actions {
    flex-wrap: wrap;
    justify-content: flex-end;
    padding: var(--space-3) var(--space-5);
    border-top: 1px solid var(--line);
  }
</style>
