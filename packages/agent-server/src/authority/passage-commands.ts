import type { Handlers } from './handler.js'

export const passageCommands = {} as Handlers<
  `text.${'replaceAll' | 'move' | 'link' | 'offer'}` | `comment.${'add' | 'edit' | 'resolve' | 'remove'}`
>
