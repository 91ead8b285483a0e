<script lang="ts">
  import { asset } from '$app/paths'
</script>

<p class="row"><img src={asset('/favicon.svg')} alt="" width="24" height="24" />Inkwarden</p>

<style>
  p {
    font: 500 1.0625rem var(--font-book);
  }
</style>
