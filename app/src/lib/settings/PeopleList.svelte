<script lang="ts" generics="Granted extends Role">
  import type { Person } from '@inkwarden/protocol'
  import type { Role } from '@inkwarden/protocol/rules'
  import UserMinus from '@lucide/svelte/icons/user-minus'
  import { session } from '../account/session.svelte'
  import { Button, ErrorNotice, IconButton, Select, Task } from '../ui'
  import { capital } from '../wording'

  interface Props {
    people: (Person & { role: Granted | 'owner' })[]
    /** The roles that can be given. With none, the list is only read. */
    roles: readonly Granted[]
    /** Null removes them. It resolves once `people` is up to date. */
    onchange: (personId: string, role: Granted | null) => Promise<unknown>
  }

  let { people, roles, onchange }: Props = $props()
  const task = new Task()
  let removing: string | undefined = $state()
</script>

<ErrorNotice error={task.error} />
<ul class="plain-list stack">
  {#each people as { id, name, email, role } (id)}
    {const own = $derived(id === session.signedIn?.person.id)}
    <li class="row">
      <div class="who">
        <p class="truncate">{name}{own ? ' (you)' : ''}</p>
        <p class="hint truncate">{email}</p>
      </div>
      {#if role === 'owner' || own || roles.length === 0}
        <p class="hint">{capital(role)}</p>
      {:else if removing === id}
        <Button
          size="sm"
          variant="ghost"
          onclick={() => (removing = undefined)}
          {@attach (button) => button.focus()}
        >
          Keep
        </Button>
        <Button
          size="sm"
          variant="danger"
          busy={task.busy}
          onclick={() => task.run(() => onchange(id, null))}
        >
          Remove from the {role === 'member' || role === 'admin' ? 'workspace' : 'project'}
        </Button>
      {:else}
        <div class="role">
          <Select
            aria-label="Role of {name}"
            options={roles}
            value={role}
            onchoose={(to) => task.run(() => onchange(id, to))}
          />
        </div>
        <IconButton icon={UserMinus} label="Remove {name}" onclick={() => (removing = id)} />
      {/if}
    </li>
  {/each}
</ul>

<style>
  .who {
    flex: 1;
    min-width: 0;
  }

  .role {
    width: 8.5rem;
  }
</style>
