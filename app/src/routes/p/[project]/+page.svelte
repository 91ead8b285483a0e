<script lang="ts">
  import { goto } from '$app/navigation'
  import { resolve } from '$app/paths'
  import { page } from '$app/state'
  import DeadEnd from '$lib/account/DeadEnd.svelte'
  import Entrance from '$lib/account/Entrance.svelte'
  import { apiThrough, errorBody } from '$lib/api'
  import Room from '$lib/room/Room.svelte'
  import { toast } from '$lib/ui'
  import { mainBranch, type ProjectState } from '@inkwarden/protocol'

  let { params } = $props()
  /** `params` is a new object after every change of query; the project must load only when its id or branch changes. */
  const project = $derived(params.project)
  const branch = $derived(page.url.searchParams.get('branch') ?? mainBranch)

  const stateOf = (branchId: string) =>
    apiThrough(fetch, branchId)('GET /api/projects/:project', { params: { project } })

  /** A link to a branch that has closed, or is not for this person, leads to main. */
  async function load(branchId: string): Promise<ProjectState | undefined> {
    try {
      return await stateOf(branchId)
    } catch (error) {
      const { code, message } = errorBody(error)
      if (branchId === mainBranch || !['not_found', 'forbidden', 'bad_request'].includes(code)) throw error
      await stateOf(mainBranch)
      toast(`${code === 'forbidden' ? message : 'That branch is no longer open.'} This is main.`)
      await goto(resolve('/p/[project]', { project }), { replaceState: true })
    }
  }
</script>

<Entrance>
  {#snippet children({ person })}
    {#key `${project} ${branch}`}
      {#await load(branch) then initial}
        {#if initial}<Room {initial} {person} />{/if}
      {:catch error}
        <DeadEnd title="This project cannot be opened" error={errorBody(error)} />
      {/await}
    {/key}
  {/snippet}
</Entrance>
