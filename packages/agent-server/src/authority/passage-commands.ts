import { commentCommands } from './comment-commands.js'
import { linkText } from './link-command.js'
import { moveText } from './move-command.js'
import { replaceAll } from './replace-command.js'

export const passageCommands = {
  ...commentCommands,
  'text.link': linkText,
  'text.move': moveText,
  'text.replaceAll': replaceAll,
}
