<script lang="ts">
  import BibleDialog from '../bible/BibleDialog.svelte'
  import TrashDialog from '../binder/TrashDialog.svelte'
  import Palette from '../palette/Palette.svelte'
  import Shortcuts from '../palette/Shortcuts.svelte'
  import { getProject } from '../project/project.svelte'
  import ReplaceDialog from '../replace/ReplaceDialog.svelte'
  import Search from '../search/Search.svelte'
  import SettingsDialog from '../settings/SettingsDialog.svelte'
  import ExportDialog from '../transfer/ExportDialog.svelte'

  const project = getProject()
  const dialog = $derived(project.dialog)
  const onclose = () => (project.dialog = undefined)
</script>

{#if dialog?.name === 'palette'}
  <Palette commands {onclose} />
{:else if dialog?.name === 'go'}
  <Palette where={dialog.where} {onclose} />
{:else if dialog?.name === 'search'}
  <Search {onclose} />
{:else if dialog?.name === 'shortcuts'}
  <Shortcuts {onclose} />
{:else if dialog?.name === 'trash'}
  <TrashDialog {onclose} />
{:else if dialog?.name === 'export'}
  <ExportDialog {onclose} />
{:else if dialog?.name === 'bible' && project.canUseAi}
  <BibleDialog {onclose} />
{:else if dialog?.name === 'replace'}
  <ReplaceDialog find={dialog.find} replace={dialog.replace} {onclose} />
{/if}
{#if project.settings}<SettingsDialog />{/if}
