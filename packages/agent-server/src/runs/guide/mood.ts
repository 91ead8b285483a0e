import { sentencesOf } from './passages.js'

/* Whether a request asks, orders or only thinks aloud, as far as its wording tells. */

/** Without the words that lead up to it. */
export const unprefaced = (request: string): string =>
  request.replace(
    /^(?:\s*(?:please|pls|kindly|ok(?:ay)?|so|now|also|and|but|then|first|next|finally|actually|just|maybe|perhaps|hey|hi|oh|hmm+|right|btw|yes|let['’]?s|(?:can|could|would|will) (?:you|u|we)(?: mind)?|i(?: want|['’]?d like| would like| should like| need)(?: you)? to)\b[,:]?)*\s*/i,
    '',
  )

const ordering =
  /^(?:add|append|insert|put|set|mark|make|change|replace|swap|fix|correct|edit|update|re(?:name|title|write|word|phrase|vise|cord|tcon|solve|move)|call|create|new|write|draft|continue|describe|expand|extend|split|break|divide|move|delete|cut|drop|trash|bin|get rid|leave|comment|flag|note|log|plant|start|draw|pin|tag|link|connect|give(?! me| us)|stick|close|find and replace|remind me to|shorten|tighten|clear|erase|margin note|relabel|open up|track|save|scrap|ditch|lose|kill|take|bump|tack|use|turn|switch|substitute|attach|include|throw|end|finish|do (?:that|it|so)|go with|let it)\b/i

/** It begins with a verb of change, so it is no question, whatever it ends with. */
export const isOrder = (request: string): boolean => ordering.test(unprefaced(request))

export const clausesIn = (request: string): string[] =>
  request.split(/(?<=(?<!\b(?:Mrs?|Ms|Dr|St))[.!?,;:]) | [-–—] /)

/** It gives an order in some clause, as in “Tom is forty, note that”. */
export const holdsOrder = (request: string): boolean =>
  clausesIn(request).some((clause) => isOrder(clause) && !asking.test(unprefaced(clause)))

/** It says that something is to be otherwise than it is, if not as an order. */
export const wishes = (request: string): boolean =>
  holdsOrder(request) ||
  proposes(request) ||
  /[>→=]|^s\/|\b(?:should|ought to|needs? to|is to be|instead|rather than|becomes?|prefer|(?<!right )now|from now on|i want|i['’]?d like|would like|would (?:be|work|suit))\b|, not /i.test(
    request,
  )

/** After “can you”, these order a change, though they do not when a request begins with them. */
const politeOrders =
  'have|mind|name|title|head|go|let|list.* as |be so|conclude|say(?! (?:wh|how|if|that))|show .* as |\\w+ing'
/** Without one of these, “could Tom be the killer?” is about the story. */
const ofChange =
  /["“…]|\b(?:instead|rather|not|please|pls|call(?:ed|ing)|named|titled|known|become|say|changed|status|show|that be|in this|be (?:red|blue|green|black|white|brown|gr[ae]y|yellow))\b/i
const proposals: ((clause: string) => boolean)[] = [
  (clause) =>
    new RegExp(
      `^(?:can|could|would|will) (?:you|u|we) (?:please |kindly |just )?(?:${politeOrders})\\b`,
      'i',
    ).test(clause),
  (clause) =>
    /^any chance\b/i.test(clause) ||
    (/^(?:how|what) about\b/i.test(clause) && (ofChange.test(clause) || !clause.endsWith('?'))),
  // “What Tom pays should be ten.”
  (clause) => /^what \w+ (?!should|ought)[^?]* (?:should|ought to) (?:be|say) (?![^]*\?)/i.test(clause),
  (clause) =>
    /^(?:can|could|might) (?!i\b)(?!.*\b(?:have (?:been|\w+(?:ed|en|wn|ne))|really|possibly|plausibly|realistically)\b).*\b(?:be|say|become|read|go|show)\b/i.test(
      clause,
    ) && ofChange.test(clause),
]

/** A change that is put as a question. */
const proposes = (request: string): boolean =>
  clausesIn(request).some((clause) => proposals.some((isOne) => isOne(clause.trim())))

const helping = 'is|are|was|were|do|does|did|has|had|will|would|can|could|should'
const asking = new RegExp(
  [
    `^(?:whos?e?|whom|whats?|which|why|how)\\b(?! about| if)`,
    `^(?:when|where)(?:['’]?s| (?:${helping}))\\b`,
    `^(?:is|are|was|were|does|did|has|should (?:i|we)|(?:do|have|can|could) (?:i|we)|(?:could|might)(?! (?:you|u)\\b)|any(?:thing|one|body)?) `,
    `^(?:(?:in|at|on|to|by|for|from|with) wh(?:at|ich|om|ose)|find(?!.*\\breplace\\b)|look up|thoughts|ideas|suggest|brainstorm|tell me|remind me(?! to)|show me|give me(?! (?:that|it|this) as a (?:\\w+ ){0,3}(?:scene|chapter)|(?: \\w+){1,3} (?:line|paragraph|sentence|scene)s? (?:of|where|in which))|explain|summari[sz]e|list(?!.* as )|make (?:me )?a list|check|make sure)\\b(?![^]*\\b(?:and|then) (?:fix|change|correct)\\b)`,
    `^(?:(?:${helping}|wo|have)n['’]?t (?!like|want|need|think)|am i |(?:do|have) you |(?:will|would) (?!(?:you|u|we|like|love|be|rather|prefer)\\b))`,
    `^(?:count|recap|give me an? (?:summary|synopsis|recap)|describe (?:wh(?:at|o|y)|to me|for me)|say (?:that|wh\\w+|how|if))\\b`,
    // German, Spanish and Chinese, where the mark is left off.
    `^(?:¿|(?:wer|wen|wem|wessen|wo|wann|warum|wieso|wie|welche[mnrs]?|ist|sind|gibt es|qui[eé]n(?:es)?|qu[eé]|d[oó]nde|cu[aá]ndo|cu[aá]l|cu[aá]nt[oa]s?|c[oó]mo|por qu[eé]) )`,
    `^(?!.*[把改加删]).*(?:[谁誰吗嗎哪]|什[么麼]|怎[么麼]|多少)`,
    // What not to do, or what might be, must not be taken by its other words.
    `^(?:(?:don['’]?t|do not)(?! (?:need|like|want|think))|never(?! (?:\\w+ed|use|got|going) )|what if|if|suppose|imagine)\\b`,
    `^(?:i(?:['’]m| am| was)? )?(?:wonder(?:ing)?|forget|forgot|not sure|can['’]?t (?:remember|recall))\\b|^know\\b`,
  ].join('|'),
  'i',
)

const leavesAlone = /\b(?:^|, )(?:leave|keep) (?!(?:me |us )?an? |.* but )/i
const undecided =
  /\b(?:nearly|almost (?:\w+ed|cut)|(?:i|we) (?:may|might)|not (?:today|yet|now)|one day i|toying|tempted|no decision|sleep on it|part of me)/i
const recalls =
  /\b(?:used to be|(?:first|earlier|old|last) draft)|^i(?: have|['’]ve)?(?: just| already)? (?:renamed|deleted|moved|removed|trashed)\b/i
const checksFact = /\b(?:just checking|or (?:am|did|was|have|is) |misremember)/i
const endsInTag =
  /\b(?:(?:is|was|does|did|has)n['’]?t (?:it|s?he|that)|, (?:yes|yeah|correct|no)|(?<!\bis) right| wh(?:at|ere|en|o|y)(?: (?:year|day|time|scene|chapter|again))?)\W*$/i
const chats = /^(?:thanks|thank you|lovely|great|perfect|morning)\b/i

const isIdle = (words: string): boolean =>
  [leavesAlone, undecided, recalls, checksFact, endsInTag, chats].some((cue) => cue.test(words))

/** Without what it quotes or dictates. */
const wholeOf = (request: string): string =>
  request.replace(/["“][^"“”]*["”]/g, '…').replace(/(?::| saying)\s+\p{Lu}[^]*/u, '')

export function isQuestion(request: string): boolean {
  const words = wholeOf(request)
  if (/^\W*would you (?:say|call|consider|agree|describe)\b/i.test(words)) return true
  const [first = '', ...rest] = clausesIn(words).filter((clause) => /[\p{L}§]/u.test(unprefaced(clause)))
  const isAsking = (clause: string): boolean => asking.test(unprefaced(clause))
  if (/^(?:don|do not|never)/i.test(unprefaced(first)) && isAsking(first))
    return !rest.some((clause) => /^(?:just|mark|only) /i.test(clause) && isOrder(clause))
  // “What he keeps it in: make it a wallet” names a thing, and asks nothing.
  const isThing =
    /^what (?:s?he|they|(?:Mrs? )?\p{Lu}\p{L}*|\p{L}+(?= \w+s ))(?<!what (?:is|does|was|has|else)) (?!(?:is|does|was|has|did)\b).*[:,]$/u.test(
      first,
    )
  if (isThing && !words.includes('?') && wishes(rest.join(' '))) return false
  // A question may only lead up to an order: “whose scene is this? Give it to Tom”.
  if (isAsking(first) && !proposes(first))
    return !rest.some(
      (clause, at) =>
        holdsOrder(clause) &&
        (/^(?:yes|so|please|do)\b/i.test(clause) || [first, ...rest][at]!.endsWith('?')),
    )
  if (/^no need to/i.test(unprefaced(first))) return true
  if (holdsOrder(words) || proposes(words))
    return (
      /^(?:leave|keep) (?!(?:me |us )?an? )(?!.* but )/i.test(unprefaced(first)) ||
      rest.some((clause) => /^(?:should i|what do you think|do you think|or )/i.test(unprefaced(clause)))
    )
  return (
    /[?？](?:\s*$| )/.test(words) ||
    (isIdle(words) && !/\b(?:should|needs? to|instead)\b|[>→]/i.test(words)) ||
    rest.some(
      (clause) =>
        isAsking(clause) &&
        !/^(?:who|do not|don|if|forget the|in which(?!.*\?)|which (?:is|was))/i.test(clause),
    )
  )
}

const secondOrder =
  /\b(?:and|then)(?: also)? (?:re(?:name|title)|change|replace|delete|remove|trash|move|tag) (?!(?:it|that|them|with)\b)/i
const secondPair = /^(?:change|replace|swap|set)\b.* (to|with) \S+(?: \S+)?,? and (?:\S+ ){1,3}\1 \S/i

/** It orders two changes. `order` has none of the words that the request quotes or dictates. */
export const ordersSeveral = (order: string): boolean =>
  isOrder(order) && !/^find\b/i.test(order) && (secondOrder.test(order) || secondPair.test(order))

/** It may only be thinking aloud, though it reads as a change. */
export const muses = (request: string): boolean =>
  !holdsOrder(request) &&
  /\b(?:maybe|perhaps|might|wonder\w*|think\w*|thought|sure|guess|whether|if|wh(?:at|y|ich|o|en)|how|hmm+|tempted|toying|consider\w*|check\w*|remember|recall|later|someday|yet|love|glad|thanks|nice)\b/i.test(
    request,
  ) &&
  !proposes(request)

/** Without the writer's remarks about themselves, such as “I have lost track”, which say nothing of the story. */
export function questionIn(request: string): string {
  const parts = request.split(/(?<=(?<!\b(?:Mrs?|Ms|Dr|St))[.!?]) |, (?=so |but )/i)
  const kept = parts.filter(
    (part) =>
      !/^(?:sorry|thank|quick|silly|i\b|i['’]?(?:m|ve)\b)/i.test(part) ||
      /\b(?:wh\w+|how)\b|.\p{Lu}/u.test(part.replace(/\bI\b/g, '')),
  )
  return kept.join(' ') || request
}

/** The orders of an instruction that gives several. A sentence that gives none belongs to the one before it. */
export function ordersIn(instruction: string): string[] {
  const orders: string[] = []
  const clauses = instruction
    .split('\n')
    .flatMap((line) => sentencesOf(line.replace(/^\s*(?:[-*]|\d+[.)])\s+/, '')))
    .flatMap((sentence) => (/["“:]/.test(sentence) ? sentence : sentence.split(/; |,? (?:and )?then /)))
  for (const clause of clauses) {
    const last = orders.at(-1)
    const inWords = last !== undefined && (/:\s/.test(last) || (last.match(/["“”]/g)?.length ?? 0) % 2 === 1)
    // “Make it tense” and “Describe the storm” say how to write what was just asked for.
    const elaborates = /^(?:make|describe|put|give|continue|write (?:it|in|about|from))\b/i.test(
      unprefaced(clause),
    )
    const fills =
      /^(?:write|draft)\b/i.test(unprefaced(clause)) &&
      /^(?:create|add|start)\b.*\b(?:scene|chapter)\b/i.test(unprefaced(last ?? '')) &&
      !/\b(?:write|draft)\b/i.test(last ?? '')
    if (
      last === undefined ||
      (isOrder(clause) && !inWords && !fills && !(elaborates && /\b(?:write|draft)\b/i.test(last)))
    )
      orders.push(clause)
    else orders[orders.length - 1] = `${last} ${clause}`
  }
  return orders
}

/** It is to be done only if something is so. “If you would” and the like are courtesies. */
export const isConditional = (order: string): boolean =>
  /\b(?:unless|(?<!what |as )if(?! (?:you|u|possible|poss)\b| (?:that|it)(?:['’]?s| is) (?:ok|okay|all ?right|possible|not too|no trouble)))\b(?<!(?:grateful|glad|it|nice|good|great|better|best) if)/i.test(
    order,
  )
