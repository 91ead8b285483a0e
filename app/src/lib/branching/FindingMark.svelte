<script lang="ts">
  import type { ScriptFinding } from '@inkwarden/protocol'
  import CircleAlert from '@lucide/svelte/icons/circle-alert'
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert'
  import { capital } from '../wording'

  let { level }: { level: ScriptFinding['level'] } = $props()
  const Glyph = $derived(level === 'error' ? CircleAlert : TriangleAlert)
</script>

<span class={level} role="img" aria-label={capital(level)}><Glyph size={14} /></span>

<style>
  span {
    display: inline-flex;
    flex: none;
    align-items: center;
    height: 1lh;
    color: var(--warning);
  }

  .error {
    color: var(--danger);
  }
</style>
