<script lang="ts">
  import type { ScriptFinding, ScriptScene } from '@inkwarden/protocol'
  import Flag from '@lucide/svelte/icons/flag'
  import Play from '@lucide/svelte/icons/play'
  import FindingMark from '../FindingMark.svelte'
  import { toneOf } from './drawing'
  import { sceneSize } from './layout'

  interface Props {
    scene: ScriptScene
    /** The title of its chapter, if that is not the one being drawn. */
    elsewhere?: string
    findings?: readonly ScriptFinding[]
    chosen: boolean
  }

  let { scene, elsewhere, findings = [], chosen }: Props = $props()
  const tone = $derived(toneOf(findings))
  const opening = $derived(scene.beats.find(({ text }) => text)?.text?.slice(0, 80))
</script>

<div
  class={['card', tone, { chosen, elsewhere, ending: scene.ending }]}
  style:width="{sceneSize.x}px"
  style:height="{sceneSize.y}px"
  title={findings.map(({ message }) => message).join('\n') || undefined}
>
  <p class="row">
    <span class="title truncate">{scene.title}</span>
    {#if tone}<FindingMark level={tone === 'danger' ? 'error' : 'warning'} />{/if}
  </p>
  {#if elsewhere}
    <p class="hint truncate">In {elsewhere}</p>
  {:else}
    <p class={['hint opening', { short: scene.entry || scene.ending }]}>{opening ?? 'Nothing written yet'}</p>
    <p class="roles row">
      {#if scene.entry}<span class="row"><Play size={10} />Entry point</span>{/if}
      {#if scene.ending}<span class="row"><Flag size={10} />Ending</span>{/if}
    </p>
  {/if}
</div>

<style>
  .card {
    display: grid;
    grid-template-columns: 100%;
    align-content: center;
    padding-inline: var(--space-3);
    border: 1px solid var(--line-strong);
    border-radius: var(--radius-lg);
    background: var(--raised);
  }

  .ending {
    border: 3px double var(--line-strong);
  }

  .elsewhere {
    border: 1px dashed var(--ink-faint);
    background: var(--paper);
  }

  .warning {
    border-color: var(--warning);
  }

  .danger {
    border-color: var(--danger);
  }

  .chosen {
    background: var(--accent-soft);
  }

  .title {
    flex: 1;
    font: 500 var(--text-md) / 1.4 var(--font-book);
  }

  .hint,
  .roles {
    font-size: var(--text-xs);
    line-height: 1.3;
  }

  .opening {
    display: -webkit-box;
    overflow: hidden;
    overflow-wrap: anywhere;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
    line-clamp: 2;
  }

  .short {
    -webkit-line-clamp: 1;
    line-clamp: 1;
  }

  .roles span {
    gap: var(--space-1);
    color: var(--accent);
    font-weight: 500;
  }
</style>
