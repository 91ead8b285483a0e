<!-- @component The ways on from a scene. -->
<script lang="ts">
  import { compile, limits, type ScriptScene } from '@inkwarden/protocol'
  import ArrowRight from '@lucide/svelte/icons/arrow-right'
  import Plus from '@lucide/svelte/icons/plus'
  import { getProject } from '../../project/project.svelte'
  import { Button, IconButton } from '../../ui'
  import Picker from '../../views/fields/Picker.svelte'
  import { getLens } from '../../views/lens.svelte'
  import { addScene, scenePick, scenePicks } from '../scenes'
  import { Workshop } from '../workshop.svelte'
  import { getEditing } from './editing'
  import ExpressionField from './ExpressionField.svelte'
  import PartRow from './PartRow.svelte'

  let { scene }: { scene: Pick<ScriptScene, 'id' | 'chapter' | 'ending'> } = $props()
  const project = getProject()
  const lens = getLens()
  const editing = getEditing()
  const { drafts } = editing
  const script = $derived(compile(lens.story))
  const edges = $derived(drafts.list('edge', scene.id, lens))
  const makers = [{ noun: 'scene', make: (title: string) => addScene(project, scene.chapter, { title }) }]

  const add = () => editing.focus(drafts.insert(edges, edges.length, [{ type: 'edge', from: scene.id }])[0])
</script>

<ol class="plain-list">
  {#each edges as edge, at (edge.id)}
    {const target = $derived(script.scenes.get(edge.to ?? ''))}
    <PartRow list={edges} {at} name="Choice {at + 1}">
      <input
        class="label"
        aria-label="Label"
        placeholder="No label: play goes on by itself"
        maxlength={limits.title}
        autocomplete="off"
        readonly={editing.readonly}
        bind:value={() => edge.label ?? '', (label) => drafts.edit(edge, { label })}
      />
      <div class="row">
        <span class="hint word" aria-hidden="true">to</span>
        <Picker
          aria-label="Leads to"
          placeholder={lens.partial ? 'Not revealed yet' : 'Choose a scene, or name a new one…'}
          required
          readonly={editing.readonly}
          value={target && scenePick(script, target, scene.chapter)}
          picks={() => scenePicks(script, scene.chapter)}
          {makers}
          onchoose={(to) => (drafts.edit(edge, { to }), drafts.save())}
        />
        {#if target}
          <IconButton
            icon={ArrowRight}
            label="Open {target.title}"
            onclick={() => Workshop.of(project).show({ scene: target.id })}
          />
        {/if}
      </div>
      <ExpressionField part={edge} aria-label="Condition" placeholder="always">
        <span class="hint word" aria-hidden="true">if</span>
      </ExpressionField>
    </PartRow>
  {:else}
    <li class="hint">{scene.ending ? 'The story ends here.' : 'Nothing leads on from here yet.'}</li>
  {/each}
</ol>
{#if !editing.readonly}
  <div class="adding"><Button size="sm" variant="ghost" icon={Plus} onclick={add}>Add a choice</Button></div>
{/if}

<style>
  .label {
    font: italic var(--text-md) var(--font-book);
  }

  .word {
    flex: 0 0 1rem;
    text-align: right;
  }

  .adding {
    margin-left: calc(-1 * var(--space-2));
  }
</style>
