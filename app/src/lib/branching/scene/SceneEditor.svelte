<!-- @component One scene: its title, staging, beats and choices. Each scene needs an editor of its own. -->
<script lang="ts">
  import { limits, type ScriptFinding, type ScriptScene } from '@inkwarden/protocol'
  import Ellipsis from '@lucide/svelte/icons/ellipsis'
  import Play from '@lucide/svelte/icons/play'
  import X from '@lucide/svelte/icons/x'
  import { onDestroy, tick, untrack } from 'svelte'
  import { getProject } from '../../project/project.svelte'
  import { IconButton, Menu, type MenuGroups } from '../../ui'
  import SavedText from '../../views/fields/SavedText.svelte'
  import { getLens } from '../../views/lens.svelte'
  import { updateRecord } from '../../views/records'
  import { Workshop } from '../workshop.svelte'
  import Beats from './Beats.svelte'
  import Edges from './Edges.svelte'
  import { setEditing } from './editing'
  import type { Beat } from './parts'
  import Problem from './Problem.svelte'
  import Staging from './Staging.svelte'

  interface Props {
    scene: ScriptScene
    findings: readonly ScriptFinding[]
    readonly: boolean
    menu: MenuGroups
    onclose: () => void
  }

  let { scene, findings, readonly, menu, onclose }: Props = $props()
  const id = untrack(() => scene.id)
  const project = getProject()
  const lens = getLens()
  const workshop = Workshop.of(project)
  const { drafts } = workshop
  const flags = [
    { field: 'entry', label: 'Entry point' },
    { field: 'ending', label: 'Ending' },
  ] as const
  /** What was ticked, until it is saved. */
  const ticked: { entry?: boolean; ending?: boolean } = $state({})
  let editor: HTMLElement | undefined = $state()

  /** A field with a mistake comes first. For the scene itself or a part that has gone, the title takes it. */
  export async function focus(record: string | undefined, caret?: number): Promise<void> {
    await tick()
    const field = (selector: string) => editor?.querySelector<HTMLInputElement>(selector)
    const row = `[data-record="${record}"]`
    const target =
      field(`${row} [aria-invalid]`) ??
      field(`${row} [data-main]`) ??
      field(`${row} input`) ??
      field('textarea')
    target?.focus()
    target?.setSelectionRange(caret ?? target.value.length, caret ?? target.value.length)
  }

  /** Selects the title, to be typed over. */
  export function rename(): void {
    editor?.querySelector('textarea')?.focus()
    editor?.querySelector('textarea')?.select()
  }

  function startWriting(): void {
    const [first] = drafts.list('beat', id, lens)
    if (readonly && !first) return
    void focus(first?.id ?? drafts.insert<Beat>([], 0, [{ type: 'beat', scene: id, kind: 'narration' }])[0])
  }

  async function flag(field: 'entry' | 'ending', on: boolean): Promise<void> {
    ticked[field] = on
    await updateRecord(project, id, { [field]: on })
    if (ticked[field] === on) ticked[field] = undefined
  }

  const findingsOn = (record: string) => findings.filter((finding) => finding.record === record)
  setEditing({
    drafts,
    findingsOn,
    focus,
    get readonly() {
      return readonly
    },
  })
  onDestroy(() => void setTimeout(() => drafts.close(id)))
</script>

<section bind:this={editor} class="stack" aria-label="Scene">
  <header class="row">
    <h2 class="visually-hidden">{scene.title}</h2>
    <div class="title">
      <SavedText
        bare
        required
        {readonly}
        aria-label="Scene title"
        maxlength={limits.title}
        value={scene.title}
        save={(title) => updateRecord(project, id, { title })}
        onenter={startWriting}
      />
    </div>
    <IconButton icon={Play} label="Play from here" onclick={() => workshop.play(id)} />
    {#if !readonly}
      <Menu groups={menu} align="end">
        {#snippet trigger(props)}<IconButton {...props} icon={Ellipsis} label="Scene actions" />{/snippet}
      </Menu>
    {/if}
    <IconButton icon={X} label="Close the scene" onclick={onclose} />
  </header>

  <div class="flags row">
    {#each flags as { field, label } (field)}
      <label class="row">
        <input
          type="checkbox"
          disabled={readonly}
          bind:checked={() => ticked[field] ?? scene[field], (on) => flag(field, on)}
        />
        {label}
      </label>
    {/each}
  </div>
  <Staging {scene} />
  <h3>Beats</h3>
  <Beats scene={id} />
  <h3>Choices</h3>
  <Edges {scene} />
  {#each findingsOn(id) as { level, message }, index (index)}<Problem {level} {message} />{/each}
</section>

<style>
  section {
    --control: var(--control-sm);
    gap: var(--space-2);
    padding: var(--space-3) var(--space-4) var(--space-7);
    font-size: var(--text-sm);
  }

  section :global(input:not([type='checkbox'])) {
    padding-block: 0;
  }

  header {
    align-items: start;
    gap: 0;
    margin-right: calc(-1 * var(--space-2));
  }

  .title {
    flex: 1;
    min-width: 0;
    font: 500 1.1875rem / 1.45 var(--font-book);
  }

  .flags {
    gap: var(--space-4);
    color: var(--ink-soft);
  }

  .flags input {
    margin: 0;
  }

  h3 {
    margin-top: var(--space-1);
    padding-top: var(--space-3);
    border-top: 1px solid var(--line);
  }
</style>
