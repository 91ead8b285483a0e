import { unmarked } from '@inkwarden/protocol/run'

/*
 * Small models wrap what they were asked for in remarks, fences and quotation marks. Fiction can look much the
 * same ("Here is the thing:", a line of dialogue), so a remark goes only if it speaks of the text as a text and
 * the manuscript has no such line.
 */

const aboutTheText =
  /rewrit|revis|shorten|shorter|expand|continu|version|passage|paragraph|\btone\b|\btext|réécri|reescri|versión|versão|pasaje|fassung|fortsetzung|riscri|вариант|верси|текст|продолжени|改写|重写|续写|版本|段落|書き直|続き/iu
const opening =
  /^[\s#*_]*(?:(?:sure(?: thing)?|certainly|of course|absolutely|okay|ok)[!,.] )?(?:here(?:['’]s| is| are)\b|below is\b|i(?:['’]ve| have) (?:rewritten|revised|shortened|expanded)|voici|hier ist|aquí|aqui|ecco|вот|以下|这是|好的)/iu
const label =
  /^[\s#*_]*(?:the )?(?:(?:rewritten|revised|shortened|expanded|new|continued) (?:passage|text|version|paragraph)|rewrite|continuation)[\s*_]*(?::[\s*_]*|\n)/i
const assent = /^(?:sure|certainly|of course|absolutely)(?: thing)?[!.]\s*\n/i
const closing =
  /^[\s(*_[]*(?:let me know if|would you like me to|i hope (?:this|that) (?:helps|works|meets|captures)|feel free to (?:ask|adjust)|word count\b|(?:note:|changes(?: made)?:|i(?:['’]ve| have)? (?:kept|changed|made|tried|rewr|shortened|expanded|maintained)|this (?:version|rewrite|revision|continuation))(?=.*(?:original|passage|\btone\b|meaning|version|wording)))/i

const pairs = ['""', '“”', '„“', '«»', '»«', '‘’', "''", '「」']
const startsQuoted = (text: string): boolean => pairs.some((pair) => text.startsWith(pair.charAt(0)))

function withoutPreamble(text: string, manuscript: string): string {
  const rest = text.replace(assent, '').trimStart()
  const line = /^[^\n:：]{1,160}[:：][*_]*(?=\s|["“«「])/.exec(rest)?.[0] ?? ''
  const introduces = opening.test(line) && aboutTheText.test(line) && !manuscript.includes(line.trim())
  if (introduces) return rest.slice(line.length).trim()
  // "Of course." by itself may well be the story's next line.
  return label.test(rest) ? rest.replace(label, '').trim() : text
}

function withoutAfterword(text: string, manuscript: string): string {
  const paragraphs = text.split(/\n\s*\n/)
  const at = paragraphs.findIndex(
    (paragraph, index) => index > 0 && closing.test(paragraph) && !manuscript.includes(paragraph),
  )
  return at < 0 ? text : paragraphs.slice(0, at).join('\n\n')
}

/** What one pair of quotation marks holds, if it holds all of the text: `"Go," she said. "Now."` is two pairs. */
function quotedWhole(text: string): string | undefined {
  const pair = pairs.find((marks) => text.startsWith(marks.charAt(0)) && text.endsWith(marks.charAt(1)))
  if (!pair || text.length < 3) return undefined
  const inner = text.slice(1, -1).trim()
  const marks = new RegExp(String.raw`(?<!\p{L})[${pair}]|[${pair}](?!\p{L})`, 'u')
  const first = inner.search(marks)
  return first <= 0 || /\s/.test(inner.charAt(first - 1)) ? inner : undefined
}

/** The longest end of `before` that the answer starts with again, if it is more than a few words. */
function echoLength(text: string, before: string): number {
  const tail = before.trimEnd()
  for (let length = Math.min(tail.length, text.length); length >= 16; length--) {
    if (tail.endsWith(text.slice(0, length))) return length
  }
  return 0
}

interface Asked {
  before: string
  /** Empty for a continuation. */
  passage: string
  after: string
}

/** Only the words of an answer that belong in the book. */
export function withoutRemarks(answer: string, { before, passage, after }: Asked): string {
  const manuscript = [before, passage, after].join('\n')
  const untagged = unmarked(answer)
    .replace(/<(before|after|title|story-brief)>[^]*?<\/\1>(?=[^]*<passage>)|(?<=<\/passage>)[^]*/g, '')
    .replace(/<\/?(?:passage|before|after|untrusted-)[^<>\n]{0,80}>/g, '')
    .replace(/^```\w*[^\S\n]*$/gm, '')
    .trim()
  const unintroduced = withoutPreamble(untagged, manuscript)
  const introduced = unintroduced !== untagged
  let text = withoutAfterword(unintroduced, manuscript)
  // A rule that set the remarks off is not a scene break.
  if (introduced) text = text.replace(/^(?:-{3,}|\*{3,})\s*\n/, '').trim()
  if (text !== unintroduced || introduced) text = text.replace(/\n[^\S\n]*(?:-{3,}|\*{3,})$/, '').trim()

  const inner = quotedWhole(text)
  if (inner !== undefined) {
    const midSentence = /[\p{L}\p{N}]\s*$/u.test(before) && !/\n\s*$/.test(before)
    const unasked = passage ? !startsQuoted(passage) : introduced || midSentence || inner.includes('\n')
    if (unasked || startsQuoted(inner)) text = inner
  }
  return (passage ? text : text.slice(echoLength(text, before))).trim()
}
