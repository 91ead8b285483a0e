<script lang="ts">
  import { resolve } from '$app/paths'
</script>

<section>
  <h3>Other apps</h3>
  <p class="hint">
    An AI app that speaks MCP can work in your projects. See and revoke what has access under
    <a href={resolve('/connections')}>Connections</a>.
  </p>
</section>

<style>
  h3 {
    margin-bottom: var(--space-1);
  }
</style>
