<script lang="ts">
  let { noteId }: { noteId: string } = $props()
</script>

<div data-note={noteId}></div>
