<script lang="ts">
  import type { Step } from '@inkwarden/agent-client/svelte'
  import { unmarked, type ErrorCode } from '@inkwarden/protocol/run'
  import Check from '@lucide/svelte/icons/check'
  import CircleAlert from '@lucide/svelte/icons/circle-alert'
  import Hand from '@lucide/svelte/icons/hand'
  import Minus from '@lucide/svelte/icons/minus'
  import { Spinner } from '../ui'
  import { capital } from '../wording'

  let { step, running }: { step: Step; running: boolean } = $props()

  const verbs = new Map([
    ['outline', 'Look through the binder'],
    ['search', 'Search for'],
    ['read', 'Read'],
    ['lookup', 'Look up'],
    ['check', 'Check continuity'],
    ['replace_all', 'Replace'],
    ['move_text', 'Move text from'],
    ['comment', 'Comment on'],
    ['set_canon', 'Change the canon status of'],
    ['edit_text', 'Edit'],
    ['write_text', 'Write in'],
    ['create_note', 'Create'],
    ['update_note', 'Update'],
    ['move_note', 'Move'],
    ['trash_note', 'Trash'],
  ])

  const leftOutWords: Partial<Record<ErrorCode, string>> = {
    declined: 'not allowed',
    not_applied: 'not applied',
    not_run: 'not run',
    call_interrupted: 'interrupted',
  }

  /** What was asked for. Once the server has answered, its own summary says what happened. */
  const attempt = $derived.by(() => {
    const { name, arguments: given } = step.call
    const verb = verbs.get(name) ?? capital(name.replaceAll('_', ' '))
    const subject = given.what ?? given.note ?? given.title ?? given.name ?? given.query ?? given.find
    return typeof subject === 'string' ? `${verb} “${subject.slice(0, 80)}”` : verb
  })
  const result = $derived(step.result)
  /** Set when the call was left undone through no fault of its own. */
  const leftOut = $derived(result?.error && leftOutWords[result.error])
</script>

<div class={['step', { failed: result?.error && !leftOut }]}>
  <span class="mark">
    {#if !result && running}
      <Spinner />
    {:else if !result || leftOut}
      <Minus size={14} />
    {:else if result.error}
      <CircleAlert size={14} />
    {:else if result.waitingOn}
      <Hand size={14} />
    {:else}
      <Check size={14} />
    {/if}
  </span>
  <p>
    {#if !result}
      {attempt}{running ? '…' : ': did not finish'}
    {:else if leftOut}
      {attempt}: {leftOut}
    {:else if result.error}
      {attempt}: failed. <span class="reason">{unmarked(result.text)}</span>
    {:else}
      {result.summary ?? attempt}
    {/if}
  </p>
</div>

<style>
  .step {
    display: flex;
    gap: var(--space-2);
    color: var(--ink-faint);
    font-size: var(--text-sm);
    overflow-wrap: anywhere;
  }

  .mark {
    display: grid;
    flex: none;
    place-items: center;
    height: 1lh;
  }

  .failed {
    color: var(--danger);
  }

  .reason {
    display: -webkit-box;
    overflow: hidden;
    color: var(--ink-faint);
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 4;
    line-clamp: 4;
  }
</style>
