<script lang="ts">
  import { getProject } from '$lib/project/project.svelte'
  import { Button } from '$lib/ui'
  import Command from './Command.svelte'

  let { onsettings }: { onsettings: () => void } = $props()

  const project = getProject()
  /** One word to a POSIX shell, whatever is in it. */
  const shellWord = (text: string): string =>
    /^[\w@.+-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`
</script>

<div class="stack ways">
  <div class="row way">
    <div>
      <h3>With an API key</h3>
      <p class="hint">OpenAI, Anthropic, OpenRouter or a server of your own.</p>
    </div>
    <Button size="sm" onclick={onsettings}>Open the settings</Button>
  </div>
  <details>
    <summary><h3>From an MCP client</h3></summary>
    <p class="hint">
      An assistant that you already use can work on this project. Give it the address <code>
        {location.origin}/mcp
      </code>
      and the token that this prints, where Inkwarden is installed:
    </p>
    <Command
      text="npx inkwarden token create --as {shellWord(project.person.email)} --project {project.id}"
    />
  </details>
</div>

<style>
  .ways {
    padding-top: var(--space-4);
    border-top: 1px solid var(--line);
  }

  .way {
    flex-wrap: wrap;
    justify-content: space-between;
  }

  summary {
    cursor: pointer;
  }

  summary h3 {
    display: inline;
  }

  details p {
    margin-top: var(--space-1);
    overflow-wrap: anywhere;
  }
</style>
