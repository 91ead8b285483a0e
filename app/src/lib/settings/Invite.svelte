<script lang="ts">
  import { RoleChoice } from '@inkwarden/protocol'
  import Check from '@lucide/svelte/icons/check'
  import Copy from '@lucide/svelte/icons/copy'
  import { api } from '../api'
  import { getProject } from '../project/project.svelte'
  import { Button, ErrorNotice, Field, Task } from '../ui'
  import { capital, roleRights } from '../wording'

  let { oninvited }: { oninvited: () => Promise<unknown> } = $props()
  const project = getProject()
  const roles = RoleChoice.shape.role.options
  const task = new Task()
  let role: (typeof roles)[number] = $state('editor')
  let link: { url: string; role: string; copied: boolean } | undefined = $state()

  function invite(event: SubmitEvent): void {
    event.preventDefault()
    const body = { role }
    void task.run(async () => {
      const { url } = await api('POST /api/projects/:project/invitations', {
        params: { project: project.id },
        body,
      })
      link = { url: new URL(url, location.origin).href, role: body.role, copied: false }
      await oninvited()
    })
  }

  async function copy(invitation: NonNullable<typeof link>): Promise<void> {
    await navigator.clipboard.writeText(invitation.url)
    invitation.copied = true
  }
</script>

<section class="stack">
  <form onsubmit={invite}>
    <Field label="Invite someone as" hint={roleRights[role]}>
      {#snippet children(control)}
        <div class="row">
          <select {...control} bind:value={role}>
            {#each roles as option (option)}<option value={option}>{capital(option)}</option>{/each}
          </select>
          <Button type="submit" variant="primary" busy={task.busy}>Create link</Button>
        </div>
      {/snippet}
    </Field>
  </form>
  <ErrorNotice error={task.error} />
  {#if link}
    {const invitation = $derived(link)}
    <Field label="Invitation link" hint="It lets in one {link.role}, once. Send it to them yourself.">
      {#snippet children(control)}
        <div class="row">
          <input
            {...control}
            readonly
            value={invitation.url}
            onfocus={(event) => event.currentTarget.select()}
          />
          <!-- Browsers have no clipboard on a page that is served over plain HTTP to another computer. -->
          {#if isSecureContext}
            <Button icon={invitation.copied ? Check : Copy} onclick={() => task.run(() => copy(invitation))}>
              {invitation.copied ? 'Copied' : 'Copy'}
            </Button>
          {/if}
        </div>
      {/snippet}
    </Field>
  {/if}
</section>
