import type { InlineDraft, InlineRequest, Story } from '@inkwarden/protocol'
import { spaceBetween, typographyOf, type BlockJson } from '@inkwarden/protocol/document'
import { linkResolver } from '../../story/naming.js'
import { blocksOf, flowOfBlocks } from '../../text/flow.js'
import { fromMarkdown } from '../../text/markdown.js'
import { typesetFlow } from '../../text/typography.js'
import { plainText } from '../../text/index.js'
import { markdownOf, passageOf } from './prompt.js'
import { withoutRemarks } from './remarks.js'

type Lead = '' | ' ' | '\n\n'

/** A new speaker after a finished sentence, or anything but body text, starts its own paragraph. */
function leadOf([first]: BlockJson[], before: string): Lead {
  if (!first || /(?:^|\n)$/.test(before)) return ''
  const text = plainText([first])
  const speaks = /[.!?…。！？]["'”’“»」]?\s*$/.test(before) && /^["“‘„«»「—–]/.test(text)
  if (speaks || first.attrs?.style !== 'body') return '\n\n'
  return spaceBetween(before, text) ? ' ' : ''
}

/** Joins a continuation to the text on either side of it. */
function runOn(blocks: BlockJson[], lead: Lead, after: string): BlockJson[] {
  const space = { type: 'text', text: ' ' } as const
  if (spaceBetween(plainText(blocks), after)) blocks.at(-1)?.content?.push(space)
  if (lead === ' ') blocks[0]?.content?.unshift(space)
  return lead === '\n\n' ? [{ type: 'paragraph', content: [] }, ...blocks] : blocks
}

export function draftOf(story: Story, request: InlineRequest, answer: string): InlineDraft {
  const { action, before, after, selection } = request
  const text = withoutRemarks(answer.toWellFormed(), { before, passage: passageOf(story, request), after })
  if (!text) return { blocks: [], markdown: '' }
  const read = fromMarkdown(text, { resolveLink: linkResolver(story) })
  const style = typographyOf([before, plainText(selection), after].join('\n'))
  const set = blocksOf(typesetFlow(flowOfBlocks(read), style))
  const markdown = markdownOf(story, set)
  if (action !== 'continue') return { blocks: set, markdown }
  const lead = leadOf(set, before)
  return { blocks: runOn(set, lead, after), markdown: lead + markdown }
}
