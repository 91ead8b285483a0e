<!-- @component The empty state of a view whose content lies beyond the horizon. -->
<script lang="ts">
  import EyeOff from '@lucide/svelte/icons/eye-off'
  import { getProject } from '../project/project.svelte'
  import { Button, EmptyState } from '../ui'

  const project = getProject()
</script>

<EmptyState icon={EyeOff} title="Nothing here is revealed by this release">
  Choose a later release, or give a note its release in Details.
  {#snippet actions()}<Button onclick={() => (project.horizon = undefined)}>Show everything</Button>{/snippet}
</EmptyState>
