<!-- @component A choice among named things, found by typing. If saving it fails, it shows `value` again. -->
<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus'
  import { Combobox } from 'bits-ui'
  import type { HTMLInputAttributes } from 'svelte/elements'
  import { limits } from '@inkwarden/protocol'
  import { matching, named, type Pick } from './picks'

  interface Props extends Omit<HTMLInputAttributes, 'value' | 'id'> {
    id?: string
    value: Pick | undefined
    /** Called only while the list is in use. */
    picks: () => Pick[]
    /** It may resolve, but never reject, once `value` is up to date. */
    onchoose: (id: string | undefined) => unknown
    /** What can be made when nothing has the typed name. `make` resolves to the new id, unless it failed. */
    makers?: { noun: string; make: (name: string) => Promise<string | undefined> }[]
  }

  let { id, value, picks, onchoose, makers = [], readonly, required, ...rest }: Props = $props()
  const mostListed = 40
  const none: Pick = { id: 'none', label: 'None' }

  let open = $state(false)
  let query: string | undefined = $state()
  /** What was chosen, until it is saved. */
  let pending: string | undefined = $state()
  let making = $state(false)
  const name = $derived(query?.trim() ?? '')
  const all = $derived(picks())
  const found = $derived(name ? matching(all, name) : all)

  const listed = $derived.by((): Pick[] => {
    const current = name ? 0 : found.findIndex((pick) => pick.id === value?.id)
    const first = current < mostListed ? 0 : current - 5
    const missing = name && named(all, name).length === 0 ? makers : []
    return [
      ...(value && !required && !name ? [none] : []),
      ...found.slice(first, first + mostListed),
      ...missing.map(({ noun }) => ({
        id: `new ${noun}`,
        label: `Create the ${noun} “${name}”`,
        icon: Plus,
      })),
    ]
  })

  async function choose(chosen: string): Promise<void> {
    const maker = makers.find(({ noun }) => chosen === `new ${noun}`)
    const typed = name
    pending = maker ? typed : (all.find((pick) => pick.id === chosen)?.label ?? '')
    query = undefined
    making = maker !== undefined
    const target = maker ? await maker.make(typed) : chosen
    making = false
    if (target === undefined) query ??= typed
    else await onchoose(target === none.id ? undefined : target)
    pending = undefined
  }

  /** A name typed in full counts as chosen, and an emptied field as none. Any other text stays, marked as not chosen. */
  function leave(): void {
    open = false
    if (query === undefined) return
    const [only, another] = name ? named(all, name) : required ? [] : [none]
    if (name && (!only || another)) return
    if (only && only.id !== (value ?? none).id) void choose(only.id)
    query = undefined
  }

  function press({ key }: KeyboardEvent): void {
    if (key === 'Escape' || (key === 'Enter' && open && highlightsCurrent())) query = undefined
    // After the list has seen the key, so that it opens on the current choice.
    if (key === 'ArrowDown' && !open) setTimeout(show)
  }

  let input: HTMLInputElement | undefined = $state()
  const unsettled = $derived(Boolean(name) && !open)
  $effect(() =>
    input?.setCustomValidity(name || making ? 'Choose one from the list, or empty this field.' : ''),
  )

  let list: HTMLElement | null = $state(null)
  const highlightsCurrent = (): boolean => Boolean(list?.querySelector('[data-highlighted][data-selected]'))
  const show = (): void => void (open = !readonly)
</script>

<Combobox.Root
  type="single"
  allowDeselect={false}
  bind:value={() => value?.id ?? '', choose}
  bind:open={() => open, (opens) => (open &&= opens)}
>
  <Combobox.Input
    {id}
    onkeydown={press}
    onblur={leave}
    oninput={({ currentTarget }) => ((query = currentTarget.value), show())}
    onclick={({ currentTarget }) => open || readonly || (currentTarget.select(), show())}
  >
    {#snippet child({ props })}
      <input
        {...rest}
        placeholder={rest.placeholder ?? (readonly ? undefined : 'Choose…')}
        {...props}
        bind:this={input}
        {readonly}
        {required}
        aria-invalid={unsettled || undefined}
        title={unsettled ? 'Not chosen yet. Pick from the list.' : value?.label}
        value={query ?? pending ?? value?.label ?? ''}
        maxlength={limits.title}
        autocomplete="off"
      />
    {/snippet}
  </Combobox.Input>
  {#if open}
    <Combobox.Portal>
      <Combobox.Content
        bind:ref={list}
        align="start"
        sideOffset={4}
        collisionPadding={8}
        aria-label="Choices"
      >
        {#snippet child({ wrapperProps, props })}
          <!-- It floats outside every landmark of the page, so it is given its own. -->
          <div {...wrapperProps} role="region" aria-label="Choices">
            <Combobox.Viewport>
              {#snippet child({ props: scrolling })}<div
                  {...scrolling}
                  {...props}
                  class="list"
                  onmousedown={(event) => event.preventDefault()}
                >
                  {#each listed as pick (pick.id)}
                    <Combobox.Item value={pick.id} label={pick.label}>
                      {#snippet child({ props })}
                        <div {...props} class="pick row">
                          {#if pick.icon}<pick.icon size={14} />{/if}
                          <span class="name truncate">{pick.label}</span>
                          {#if pick.hint}<span class="truncate">{pick.hint}</span>{/if}
                        </div>
                      {/snippet}
                    </Combobox.Item>
                  {/each}
                  {#if listed.length === 0 || found.length > mostListed}
                    <div class="pick row" role="option" aria-selected="false" aria-disabled="true">
                      {#if listed.length > 0}Type to find the others
                      {:else if name}Nothing has that name
                      {:else if makers[0]}Type a name to create a {makers[0].noun}
                      {:else}There are none yet{/if}
                    </div>
                  {/if}
                </div>{/snippet}
            </Combobox.Viewport>
          </div>
        {/snippet}
      </Combobox.Content>
    </Combobox.Portal>
  {/if}
</Combobox.Root>

<style>
  input {
    text-overflow: ellipsis;
  }

  input[aria-invalid] {
    color: var(--danger);
    text-decoration: underline wavy;
  }

  input:read-only {
    border-color: var(--line);
    background: none;
  }

  .list {
    z-index: var(--layer-menu);
    min-width: max(13rem, var(--bits-floating-anchor-width));
    max-width: min(26rem, 100vw - 1rem);
    max-height: min(18rem, var(--bits-floating-available-height));
    padding: var(--space-1);
    overflow-y: auto;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--raised);
    box-shadow: var(--shadow);
  }

  .pick {
    flex: none;
    min-height: var(--control-sm);
    padding-inline: var(--space-2);
    border-radius: 4px;
    color: var(--ink-faint);
    font-size: var(--text-sm);
    cursor: default;
  }

  .pick[data-highlighted] {
    background: var(--hover);
  }

  .name {
    flex: none;
    max-width: 90%;
    color: var(--ink);
  }

  [data-selected] .name {
    font-weight: 600;
  }
</style>
