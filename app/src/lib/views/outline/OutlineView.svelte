<script lang="ts">
  import { newId, type Note } from '@inkwarden/protocol'
  import ListTree from '@lucide/svelte/icons/list-tree'
  import Plus from '@lucide/svelte/icons/plus'
  import { api } from '../../api'
  import { placeFor } from '../../binder/placement'
  import { Live } from '../../continuity/live.svelte'
  import { getProject } from '../../project/project.svelte'
  import { Button, ErrorNotice } from '../../ui'
  import { count, figure } from '../../wording'
  import { getLens } from '../lens.svelte'
  import { reported } from '../records'
  import Table from '../table/Table.svelte'
  import Vacant from '../Vacant.svelte'
  import ViewBar from '../ViewBar.svelte'
  import OutlineCells from './OutlineCells.svelte'
  import { outlineRows, totalsAt } from './rows'

  const project = getProject()
  const lens = getLens()
  /** Only the server knows which paragraphs a horizon holds back. */
  const revealed = new Live(project, async ({ query: { asOf: release }, signal }) => {
    if (!release) return {}
    const params = { project: project.id, release }
    return api('GET /api/projects/:project/releases/:release/words', { params, signal })
  })
  const counts = $derived(lens.partial ? new Map(Object.entries(revealed.value ?? {})) : project.words)
  const rows = $derived(outlineRows(lens.story, counts))
  const { words, target } = $derived(totalsAt(rows, 0))
  const mayAdd = $derived(project.may('note.create') && !lens.partial)
  /** The row that has just been added, until the cursor is in its title. */
  let added: string | undefined = $state()

  async function add(kind: 'scene' | 'chapter', beside?: Note): Promise<void> {
    const note = newId()
    const fields = { kind, title: `Untitled ${kind}` }
    const place = placeFor(project.story, kind, beside)
    if (await reported(project.send([{ type: 'note.create', note, fields, ...place }]))) added = note
  }
</script>

<ViewBar title="Outline">
  {#if mayAdd}<Button size="sm" icon={Plus} onclick={() => add('chapter')}>Add chapter</Button>{/if}
  <p class="hint" {@attach revealed.watch}>
    {count(lens.story.scenes.length, 'scene')} · {count(words, 'word')}{target ? ` of ${figure(target)}` : ''}
  </p>
</ViewBar>
<ErrorNotice error={revealed.error} />

{#if rows.length > 0}
  <Table label="Outline" width={44} {rows}>
    {#snippet head()}
      <th scope="col">Title and synopsis</th>
      <th scope="col" style:width="11%">Status</th>
      <th scope="col" style:width="15%">Viewpoint</th>
      <th scope="col" style:width="15%">Place</th>
      <th scope="col" style:width="14.5%">Date</th>
      <th scope="col" style:width="11%">Words / target</th>
    {/snippet}
    {#snippet cells(row, near)}
      <OutlineCells
        {row}
        {near}
        fresh={added === row.id}
        onnaming={() => (added = undefined)}
        onadd={mayAdd ? (kind) => add(kind, row.note) : undefined}
      />
    {/snippet}
  </Table>
{:else}
  <Vacant icon={ListTree} title="Nothing to outline yet">
    {mayAdd
      ? 'Add a chapter, then its scenes, and plan each in a line or two.'
      : 'Chapters and scenes will be listed here.'}
  </Vacant>
{/if}
