<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down'
  import { Button, Menu } from '../ui'
  import { modeChoices, modeLooks, type ModeChoice } from './modes'

  let { mode, onchoose }: { mode: ModeChoice; onchoose: (choice: ModeChoice) => void } = $props()

  const look = $derived(modeLooks[mode])
  const items = $derived(
    modeChoices.map((choice) => {
      const { name, meaning, icon } = modeLooks[choice]
      return {
        label: `${name}: ${meaning}`,
        icon,
        checked: choice === mode,
        onselect: () => onchoose(choice),
      }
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
