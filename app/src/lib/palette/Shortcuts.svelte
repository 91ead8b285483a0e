<script lang="ts">
  import { getNoteActions } from '../binder/note-actions.svelte'
  import { rowKeys } from '../binder/row-menu'
  import { editorShortcuts } from '../editor/shortcut-list'
  import { getProject } from '../project/project.svelte'
  import { Dialog } from '../ui'
  import { closeKeys, paletteCommand, roomCommands } from './commands'
  import { showKeys } from './keys'

  let { onclose }: { onclose: () => void } = $props()
  const project = getProject()
  const actions = getNoteActions()
  const editor = $derived(project.may('note.create'))

  const sections: Record<string, { label: string; keys?: string }[]> = $derived({
    'In the room': [
      paletteCommand(project),
      ...roomCommands(project, actions).filter(({ keys }) => keys && keys !== closeKeys),
      { label: 'Close this tab', keys: closeKeys },
    ],
    'In the binder': [
      { label: 'Move about', keys: 'Arrows, or type a title' },
      { label: 'Open', keys: 'Enter' },
      { label: 'All actions on a note', keys: 'Shift+F10' },
      ...Object.entries(rowKeys).flatMap(([label, keys]) =>
        editor || label.startsWith('Open') ? { label, keys } : [],
      ),
    ],
    'In the text': editorShortcuts.filter(({ ai }) => editor && (!ai || project.canUseAi)),
  })
</script>

<Dialog title="Keyboard shortcuts" size="lg" flush {onclose}>
  <!-- The keyboard must be able to scroll it. -->
  <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
  <div class="scroller" role="group" aria-label="Shortcuts" tabindex="0" data-autofocus>
    <div class="columns">
      {#each Object.entries(sections).filter(([, list]) => list.length > 0) as [title, shortcuts] (title)}
        <div class="section">
          <h3>{title}</h3>
          <dl>
            {#each shortcuts as { label, keys = '' }, index (index)}
              <div class="row">
                <dt>{label.replace('…', '')}</dt>
                <dd class="hint">{showKeys(keys)}</dd>
              </div>
            {/each}
          </dl>
        </div>
      {/each}
    </div>
  </div>
</Dialog>

<style>
  .scroller {
    padding: var(--space-3) var(--space-5);
    overflow-y: auto;
    outline: none;
  }

  .columns {
    columns: 18rem;
    column-gap: var(--space-6);
  }

  h3 {
    margin-bottom: var(--space-1);
  }

  .section {
    break-inside: avoid;
  }

  dl {
    margin: 0 0 var(--space-5);
    font-size: var(--text-sm);
  }

  .row {
    justify-content: space-between;
    padding-block: var(--space-1);
    border-bottom: 1px solid var(--line);
  }

  dd {
    margin: 0;
    text-align: right;
    white-space: nowrap;
  }
</style>
