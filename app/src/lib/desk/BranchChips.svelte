<!-- @component Names the open branches, each of which opens its thread, and says when a job needs this tab or its writer. -->
<script lang="ts">
  import { mainBranch } from '@inkwarden/protocol'
  import GitBranch from '@lucide/svelte/icons/git-branch'
  import Hand from '@lucide/svelte/icons/hand'
  import { Chats } from '../chat/chats.svelte'
  import { Jobs } from '../jobs/jobs.svelte'
  import { standingOf } from '../jobs/standing'
  import { getProject } from '../project/project.svelte'
  import { Menu, Spinner, type Icon } from '../ui'

  const project = getProject()
  const jobs = Jobs.of(project)
  const others = $derived(jobs.unmerged.filter(({ branch }) => branch?.id !== project.branchId))
  const only = $derived(others.length === 1 ? others[0] : undefined)
  const items = $derived(
    others.map((session) => ({
      label: `${session.branch?.name}: ${session.title}`,
      onselect: () => jobs.show(session),
    })),
  )

  async function showJobs(): Promise<void> {
    Chats.of(project).atDesk.value = false
    await project.openChat(project.chatId)
    await project.goTo(mainBranch)
    project.showSidebar('chat')
  }
</script>

{#if jobs.runner.working.size > 0}
  <p class="row" title="This tab is calling your model for a job or the desk">
    <Spinner /><span class={{ 'visually-hidden': project.panes.narrow }}>Keep this tab open</span>
  </p>
{/if}
{#snippet chip(Glyph: Icon, words: string | undefined, props: Record<string, unknown>)}
  <button type="button" {...props} class="row">
    <Glyph size={13} /><span class={{ 'visually-hidden': project.panes.narrow }}>{words}</span>
  </button>
{/snippet}
{#if project.canUseAi && jobs.long.some(({ waiting }) => waiting)}
  {@render chip(Hand, 'A job asks', { onclick: showJobs })}
{/if}
{#if only}
  {@render chip(GitBranch, only.branch?.name, {
    title: `${only.title} · ${only.person.name} · ${standingOf(only)}`,
    onclick: () => jobs.show(only),
  })}
{:else if others.length > 0}
  <Menu groups={[items]} align="end">
    {#snippet trigger(props)}{@render chip(GitBranch, `${others.length} branches`, props)}{/snippet}
  </Menu>
{/if}

<style>
  p,
  button {
    flex: none;
    gap: var(--space-1);
    min-height: var(--control-sm);
    padding-inline: var(--space-2);
    color: var(--ai);
    font-size: var(--text-xs);
    white-space: nowrap;
  }

  button {
    border-radius: var(--control-sm);
    background: var(--ai-soft);
  }

  button:hover {
    box-shadow: inset 0 0 0 1px var(--ai);
  }
</style>
