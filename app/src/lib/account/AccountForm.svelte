<script lang="ts">
  import { limits, Password } from '@inkwarden/protocol'
  import { Button, ErrorNotice, Field, Task } from '../ui'

  interface Props {
    /** Asks for a name too, and for a password that is long enough. */
    creating?: boolean
    action: string
    onsubmit: (account: { name: string; email: string; password: string }) => Promise<unknown>
  }

  let { creating = false, action, onsubmit }: Props = $props()
  const account = $state({ name: '', email: '', password: '' })
  const task = new Task()

  function submit(event: SubmitEvent): void {
    event.preventDefault()
    void task.run(() => onsubmit(account))
  }
</script>

<form class="stack" onsubmit={submit}>
  {#if creating}
    <Field label="Your name">
      {#snippet children(control)}
        <input {...control} bind:value={account.name} required autocomplete="name" maxlength={limits.title} />
      {/snippet}
    </Field>
  {/if}
  <Field label="Email">
    {#snippet children(control)}
      <!-- Not type="email", which refuses or rewrites addresses that the server accepts. -->
      <input
        {...control}
        bind:value={account.email}
        required
        inputmode="email"
        autocomplete="username"
        autocapitalize="none"
        spellcheck="false"
      />
    {/snippet}
  </Field>
  <Field label="Password" hint={creating ? `At least ${Password.minLength} characters.` : undefined}>
    {#snippet children(control)}
      <input
        {...control}
        bind:value={account.password}
        required
        type="password"
        minlength={creating ? Password.minLength : undefined}
        autocomplete={creating ? 'new-password' : 'current-password'}
      />
    {/snippet}
  </Field>
  <ErrorNotice error={task.error} />
  <Button type="submit" variant="primary" busy={task.busy}>{action}</Button>
</form>
