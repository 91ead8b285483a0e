<script lang="ts">
  import Ellipsis from '@lucide/svelte/icons/ellipsis'
  import Quote from '@lucide/svelte/icons/quote'
  import Sparkles from '@lucide/svelte/icons/sparkles'
  import { IconButton, Menu, type Icon, type MenuGroups, type MenuItem } from '../../ui'
  import type { Preference } from '../../preference.svelte'
  import type { Page } from '../page.svelte'
  import { highlightAi, smartPunctuation } from '../preferences'
  import { itemsFor, tieItems } from './actions'
  import StyleMenu from './StyleMenu.svelte'
  import Tool from './Tool.svelte'
  import Tools from './Tools.svelte'

  let { page }: { page: Page } = $props()
  let open = $state(false)

  function choice(label: string, icon: Icon, preference: Preference<boolean>): MenuItem {
    return { label, icon, checked: preference.value, onselect: () => (preference.value = !preference.value) }
  }

  const more = (): MenuGroups => [
    itemsFor(page, ['underline', 'strike', 'highlight', 'clear']),
    itemsFor(page, ['link', 'footnote', 'sceneBreak', 'comment']),
    itemsFor(page, ['find', 'replace']),
    tieItems(page),
    itemsFor(page, ['split', 'joinPrevious', 'joinNext']),
    [
      page.editable && choice('Smart quotes and dashes', Quote, smartPunctuation),
      page.project.canUseAi && choice('Highlight what the AI wrote', Sparkles, highlightAi),
    ],
  ]
</script>

<Tools {page} label="Writing tools">
  {#if page.editable}
    <StyleMenu {page} />
    <Tool {page} id="bold" />
    <Tool {page} id="italic" />
    <span class="rule" data-spare></span>
    <Tool {page} id="link" spare />
    <Tool {page} id="footnote" spare />
    <Tool {page} id="sceneBreak" spare />
    <span class="rule" data-spare></span>
  {/if}
  <Tool {page} id="comment" spare={page.editable} />
  <Tool {page} id="inline" />
  <Tool {page} id="find" spare={page.editable} />
  {#if page.editable || page.project.canUseAi}
    <Menu bind:open groups={open ? more() : []}>
      {#snippet trigger(props)}<IconButton {...props} icon={Ellipsis} label="More writing tools" />{/snippet}
    </Menu>
  {/if}
</Tools>
