<!-- @component Chooses what one field of a record refers to, among all that the field takes. -->
<script lang="ts">
  import { references, type RecordType, type StoryRecord } from '@inkwarden/protocol'
  import type { ComponentProps } from 'svelte'
  import { getLens } from '../lens.svelte'
  import { nameOf } from '../names'
  import NotePicker from './NotePicker.svelte'
  import Picker from './Picker.svelte'

  interface Props extends Omit<ComponentProps<typeof NotePicker>, 'kinds'> {
    of: RecordType
    field: string
  }

  let { of, field, value, likely, exclude, ...rest }: Props = $props()
  const lens = getLens()
  const { to = 'note', kinds } = $derived(
    references[of].find((reference) => reference.field === field) ?? { to: undefined, kinds: undefined },
  )
  const target = $derived(lens.story.find(to, value))
  const pickOf = (record: StoryRecord) => ({ id: record.id, label: nameOf(lens.story, record) })

  function picks() {
    const records = to === 'release' ? lens.story.releases : lens.story.all(to)
    return records.filter(({ id }) => !exclude?.includes(id)).map(pickOf)
  }
</script>

{#if to === 'note'}
  <NotePicker {...rest} {value} {kinds} {likely} {exclude} />
{:else}
  <Picker {...rest} value={target && pickOf(target)} {picks} />
{/if}
