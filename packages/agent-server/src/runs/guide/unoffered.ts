import { orderIn, whichNote, type Recogniser } from './asked.js'

/** Orders that have no form, and whose words another form would take for its own. */
const refusals: [order: RegExp, answer: string][] = [
  [
    /^(?:italici[sz]e|underline|embolden|bold)\b|^(?:make|put|set) (?:\S+|the (?:word|title|name) .+?) (?:in )?(?:bold|underlined)\W*$|^(?:make|put|set|change)\b.* italic(?:s|i[sz]ed)?\W*$/i,
    'I cannot format text with this model. Select the words and format them in the editor.',
  ],
  [
    /^(?:delete|remove|resolve|close|reply to|answer) (?:all )?(?:the |that |this |my )?comments?\b/i,
    'I can only add comments with this model. Open the comment to answer or resolve it.',
  ],
  [
    /^(?:merge|join|combine) (?:the )?(?:§|this(?: scene| chapter| note)?) (?:and|with|into)\b/i,
    'I cannot join notes with this model.',
  ],
  [
    /^(?:delete|remove|trash|bin|re(?:name|title)|mark|tag|move|retcon) the (?:scene|chapter|note) (?:after|before|following|with) (?:the )?(?:§|this)/i,
    whichNote,
  ],
  // Any form would take these for the open note.
  [
    /^(?!write|draft|create|start|move|split|continue|describe).*\b(?:(?:previous|preceding|next|following) (?:scene|chapter)|(?:scene|chapter) (?:that comes |just )?(?:after|before) this)\b(?!.*§)(?<!§.*)/i,
    whichNote,
  ],
  [
    /^(?:delete|remove|cut) (?:(?:everything|all|the rest) (?:after|before|from|between)\b|from … to …)/i,
    'Select the text to cut, and ask again.',
  ],
  [/^undo(?: (?:that|it|this))?\W*$/i, 'To take a change back, use Undo on the turn that made it.'],
]

export const unoffered: Recogniser = (asked) => {
  const order = orderIn(asked.masked())
  return refusals.find(([pattern]) => pattern.test(order))?.[1]
}
