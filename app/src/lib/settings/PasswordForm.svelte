<script lang="ts">
  import { Password } from '@inkwarden/protocol'
  import { api } from '../api'
  import { Button, ErrorNotice, Field, Notice, Task } from '../ui'

  let { email }: { email: string } = $props()
  const task = new Task()
  let body = $state({ current: '', password: '' })
  let changed = $state(false)

  async function submit(event: SubmitEvent): Promise<void> {
    event.preventDefault()
    changed = false
    changed = await task.run(() => api('PUT /api/account/password', { body }))
    if (changed) body = { current: '', password: '' }
  }
</script>

<form class="stack" onsubmit={submit}>
  <!-- It tells a password manager which account this is. -->
  <input hidden readonly autocomplete="username" value={email} />
  <div class="pair">
    <Field label="Current password">
      {#snippet children(control)}
        <input
          {...control}
          bind:value={body.current}
          required
          type="password"
          autocomplete="current-password"
        />
      {/snippet}
    </Field>
    <Field label="New password" hint="At least {Password.minLength} characters.">
      {#snippet children(control)}
        <input
          {...control}
          bind:value={body.password}
          required
          type="password"
          minlength={Password.minLength}
          autocomplete="new-password"
        />
      {/snippet}
    </Field>
  </div>
  <ErrorNotice error={task.error} />
  {#if changed}<Notice tone="success">
      Your password is changed, and you are signed out everywhere else.
    </Notice>{/if}
  <div><Button type="submit" busy={task.busy}>Change password</Button></div>
</form>

<style>
  .pair {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(14rem, 1fr));
    gap: var(--space-4);
  }
</style>
