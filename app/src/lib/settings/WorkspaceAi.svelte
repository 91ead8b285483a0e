<script lang="ts">
  import { Switch } from '../ui'

  let props: { checked: boolean; onchange: (on: boolean) => void } = $props()
</script>

<Switch
  label="AI in this workspace"
  hint="While this is off, no project in the workspace can use AI."
  {...props}
/>
