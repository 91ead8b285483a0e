/** A ready-made message for the agent. The palette puts it in the chat's box, and MCP offers it as a prompt. */
export interface StoryRequest {
  name: string
  title: string
  /** What the writer supplies. A `note` is named by its title. */
  argument: { name: 'note' | 'change' | 'premise'; description: string }
  /** A change or a premise comes last, so that with none the writer can type straight on. */
  wording(argument: string): string
}

export const storyRequests: readonly StoryRequest[] = [
  {
    name: 'draft_scene',
    title: 'Draft this scene',
    argument: { name: 'note', description: 'The title of the scene' },
    wording: (note) =>
      `Draft the scene “${note}” from its synopsis. Read the scene before it first, and keep to its viewpoint, tense and voice. Keep what is already written.`,
  },
  {
    name: 'check_chapter',
    title: 'Check this chapter',
    argument: { name: 'note', description: 'The title of the chapter' },
    wording: (note) =>
      `Check “${note}” for continuity: dates, places, who knows what, and anything that contradicts the rest of the story. Quote each passage that is wrong, and change nothing.`,
  },
  {
    name: 'carry_change',
    title: 'Carry a change through the project',
    argument: { name: 'change', description: 'What is now different in the story' },
    wording: (change) =>
      `Carry a change through the project. Find every note that it affects, and edit only what must differ. The change: ${change}`,
  },
  {
    name: 'build_project',
    title: 'Build the project from a premise',
    argument: { name: 'premise', description: 'The story in a sentence or two' },
    wording: (premise) =>
      `Build this project from a premise. Create the main characters and locations, then chapters and scenes that each have a synopsis. Write no prose yet. The premise: ${premise}`,
  },
]
