/** Collects what `read` returns each time Svelte runs it again. */
export function watch(t, read) {
  const seen = []
  t.teardown(
    $effect.root(() => {
      $effect(() => void seen.push(read()))
    }),
  )
  return seen
}
