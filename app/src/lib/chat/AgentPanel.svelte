<!-- @component A chat, or the desk. A chat works on main, so a branch has only the desk, and so does a project without AI. -->
<script lang="ts">
  import { untrack } from 'svelte'
  import DeskPanel from '../desk/DeskPanel.svelte'
  import { modelState } from '../models/model-state.svelte'
  import { getProject } from '../project/project.svelte'
  import { Task } from '../ui'
  import ChatPanel from './ChatPanel.svelte'
  import { Chats } from './chats.svelte'

  const project = getProject()
  const chats = Chats.of(project)
  const modelLoading = new Task()
  const chosen = $derived(chats.atDesk.value && project.chatId === undefined && Boolean(modelState.choice))

  const loadModel = () => modelLoading.run(() => modelState.load(project.id))

  $effect(() => {
    if (project.canUseAi) untrack(loadModel)
  })
</script>

{#if chosen || project.sessionId !== undefined || project.onBranch || !project.canUseAi}
  <DeskPanel />
{:else}
  <ChatPanel modelError={modelLoading.error} {loadModel} />
{/if}
