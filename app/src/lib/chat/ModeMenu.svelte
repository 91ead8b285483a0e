<script lang="ts">
  import { modes, type Mode } from '@inkwarden/protocol/rules'
  import ChevronDown from '@lucide/svelte/icons/chevron-down'
  import { Button, Menu } from '../ui'
  import { modeLooks } from './modes'

  let { mode = $bindable() }: { mode: Mode } = $props()

  const look = $derived(modeLooks[mode])
  const items = $derived(
    modes.map((choice) => {
      const { name, meaning, icon } = modeLooks[choice]
      return { label: `${name}: ${meaning}`, icon, checked: choice === mode, onselect: () => (mode = choice) }
    }),
  )
</script>

<Menu groups={[items]}>
  {#snippet trigger(props)}
    <Button {...props} size="sm" variant="ghost" icon={look.icon} aria-label="Mode: {look.name}">
      {look.name}<ChevronDown size={14} />
    </Button>
  {/snippet}
</Menu>
