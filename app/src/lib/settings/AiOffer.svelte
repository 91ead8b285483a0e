<!-- @component Offers a manager the first-run set-up, until they dismiss it or have had AI on. -->
<script lang="ts">
  import { canManage } from '@inkwarden/protocol/rules'
  import AiSetup from '../models/AiSetup.svelte'
  import { Preference } from '../preference.svelte'
  import { getProject } from '../project/project.svelte'
  import { Button, Dialog } from '../ui'

  const project = getProject()
  const answered = new Preference(`ai-offer-answered:${project.person.id}`, false)
  const manager = $derived(canManage(project.access.role))
  let settingUp = $state(false)

  $effect(() => {
    if (project.canUseAi) answered.value = true
  })
</script>

{#if manager && !project.canUseAi && !answered.value}
  <section class="stack" aria-labelledby="ai-offer">
    <h2 id="ai-offer">An AI agent, if you want one</h2>
    <p class="hint">It can run on your own computer, and all it does can be undone. It is off for now.</p>
    <div class="row">
      <Button size="sm" variant="primary" onclick={() => (settingUp = true)}>Set up AI</Button>
      <Button size="sm" variant="ghost" onclick={() => (answered.value = true)}>No thanks</Button>
    </div>
  </section>
{/if}

{#if settingUp && manager}
  <Dialog title="Set up AI" size="wide" onclose={() => (settingUp = false)}>
    <AiSetup ondone={() => (settingUp = false)} />
  </Dialog>
{/if}

<style>
  section {
    gap: var(--space-1);
    margin: var(--space-3);
    padding: var(--space-3) var(--space-4) var(--space-4);
    border: 1px solid var(--line);
    border-radius: var(--radius-lg);
    background: var(--raised);
  }

  h2 {
    font: 500 var(--text-lg) / 1.5 var(--font-book);
  }

  .row {
    margin-top: var(--space-2);
  }
</style>
