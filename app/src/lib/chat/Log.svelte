<!-- @component A scrolling list of turns that keeps its end in view. -->
<script lang="ts">
  import type { Snippet } from 'svelte'

  let { label, children }: { label: string; children: Snippet } = $props()

  const slackPixels = 32
  let scroller: HTMLElement
  /** The feed follows its end until the reader scrolls up, and again once they come back or send a message. */
  let following = true
  let lastTop = 0

  function onscroll(): void {
    const { scrollTop, scrollHeight, clientHeight } = scroller
    if (scrollHeight - scrollTop - clientHeight < slackPixels) following = true
    else if (scrollTop < lastTop) following = false
    lastTop = scrollTop
  }

  function followEnd(content: HTMLElement): () => void {
    const observer = new ResizeObserver(() => {
      if (following) scroller.scrollTop = scroller.scrollHeight
    })
    observer.observe(content)
    if (content.parentElement) observer.observe(content.parentElement)
    return () => observer.disconnect()
  }

  export function followAgain(): void {
    following = true
  }
</script>

<!-- It takes the focus so that the keyboard can scroll it. -->
<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<div
  bind:this={scroller}
  class="feed"
  role="log"
  aria-label={label}
  tabindex="0"
  {onscroll}
  ontogglecapture={() => (following = false)}
>
  <div class="turns" {@attach followEnd}>
    {@render children()}
  </div>
</div>

<style>
  .feed {
    position: relative;
    height: 100%;
    overflow-y: auto;
    /* Clear of a card's sticky heading. */
    scroll-padding-top: 6rem;
    outline-offset: -2px;
  }

  .turns {
    display: flex;
    flex-direction: column;
    gap: var(--space-5);
    padding: var(--space-4) var(--margin);
  }
</style>
