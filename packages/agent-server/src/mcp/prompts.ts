import { storyRequests, type StoryRequest } from '@inkwarden/protocol'
import type { Server } from '@modelcontextprotocol/sdk/server/index.js'
import {
  ErrorCode,
  GetPromptRequestSchema,
  ListPromptsRequestSchema,
  McpError,
} from '@modelcontextprotocol/sdk/types.js'
import type { ConnectionCaller } from '../runs/connection-callers.js'
import { projectChoices } from '../runs/connection-projects.js'

type Prompt = Omit<StoryRequest, 'argument'> & { argument: { name: string; description: string } }

/** The palette's Ask only opens the chat. Here it has to say where the answer comes from. */
const ask: Prompt = {
  name: 'ask',
  title: 'Ask about the story',
  argument: { name: 'question', description: 'What you want to know' },
  wording: (question) => `Answer from the story’s notes in Inkwarden, and change nothing: ${question}`,
}

const all: Prompt[] = [ask, ...storyRequests]
const reading = all.filter(({ name }) => name === 'ask' || name === 'check_chapter')

/** The palette's requests. They hold nothing of the story, so they need no run. */
export function servePrompts(server: Server, caller: ConnectionCaller): void {
  const prompts = caller.mode === 'ask' ? reading : all
  const argumentsOf = ({ argument }: Prompt): Prompt['argument'][] =>
    caller.seats.length > 1
      ? [{ name: 'project', description: `One of: ${projectChoices(caller)}` }, argument]
      : [argument]

  server.setRequestHandler(ListPromptsRequestSchema, () => ({
    prompts: prompts.map((prompt) => ({
      name: prompt.name,
      title: prompt.title,
      description: `${prompt.title}.`,
      arguments: argumentsOf(prompt).map((argument) => ({ ...argument, required: true })),
    })),
  }))
  server.setRequestHandler(GetPromptRequestSchema, ({ params: { name, arguments: given = {} } }) => {
    const prompt = prompts.find((each) => each.name === name)
    if (!prompt)
      throw new McpError(
        ErrorCode.InvalidParams,
        `The prompts are: ${prompts.map(({ name }) => name).join(', ')}.`,
      )
    const missing = argumentsOf(prompt).find(({ name }) => !given[name]?.trim())
    if (missing)
      throw new McpError(ErrorCode.InvalidParams, `${missing.name} is missing. ${missing.description}.`)
    const place = given.project ? `Work in the project “${given.project}”. ` : ''
    const text = place + prompt.wording(given[prompt.argument.name] ?? '')
    return { description: prompt.title, messages: [{ role: 'user', content: { type: 'text', text } }] }
  })
}
