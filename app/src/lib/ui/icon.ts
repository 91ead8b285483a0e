import type { Component } from 'svelte'

/** A component from `@lucide/svelte/icons`. */
export type Icon = Component<{ size?: number }>
