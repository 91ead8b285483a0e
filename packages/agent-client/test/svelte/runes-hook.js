import { compileModule } from 'svelte/compiler'

/** A module hook that compiles the store as a bundler would for a browser. */
export async function load(url, context, nextLoad) {
  const loaded = await nextLoad(url, context)
  if (!/\.svelte\.[jt]s$/.test(url)) return loaded
  const { js } = compileModule(String(loaded.source), {
    filename: url,
    generate: process.env.RUNES_FOR ?? 'client',
  })
  return { ...loaded, source: js.code }
}
