<script lang="ts">
  import { storyViews, type ViewId } from './views'

  let { view }: { view: ViewId } = $props()
</script>

<h1>{storyViews.find(({ id }) => id === view)?.label}</h1>
