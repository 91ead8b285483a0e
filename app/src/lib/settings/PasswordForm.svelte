<script lang="ts">
  import { Password } from '@inkwarden/protocol'
  import { session } from '../account/session.svelte'
  import { api } from '../api'
  import { Button, ErrorNotice, Field, Task } from '../ui'

  let { email }: { email: string } = $props()
  const task = new Task()
  const body = $state({ current: '', password: '' })

  function submit(event: SubmitEvent): void {
    event.preventDefault()
    void task.run(async () => {
      await api('PUT /api/account/password', { body })
      await session.restart('Your password is changed, and you are signed out everywhere else.')
    })
  }
</script>

<form class="stack" onsubmit={submit}>
  <!-- It tells a password manager which account this is. -->
  <input hidden readonly autocomplete="username" value={email} />
  <div class="field-pair">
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
  <div><Button type="submit" busy={task.busy}>Change password</Button></div>
</form>
