import { z } from 'zod'
import { limits } from '../limits.js'
import type { RecordOf, Story } from '../records/index.js'
import type { ErrorBody } from '../run/errors.js'
import type { AddedAsset } from './assets.js'
import { InlineAnswer, InlineRequest } from './inline.js'
import { ModelAddress, ModelSettingsInput, type ModelChoice } from './models.js'
import type { Empty } from './routes.js'

/** Models differ in the sizes that they take, so it is left to the endpoint to refuse one. */
export const ImageSize = z
  .string()
  .transform((text) => text.replace(/\s/g, '').replace(/[X×*]/, 'x'))
  .pipe(z.string().regex(/^[1-9]\d{1,3}x[1-9]\d{1,3}$/, 'must be a width and a height, such as 1024x1536'))

/** An OpenAI-compatible images API. `apiKey` is as for a model. */
export const ImageSettingsInput = ModelSettingsInput.pick({ model: true, apiKey: true }).extend({
  baseUrl: ModelAddress,
  /** Absent: the model's own choice. */
  size: ImageSize.optional(),
})
export type ImageSettingsInput = z.infer<typeof ImageSettingsInput>

export interface ImageChoice extends ModelChoice {
  size?: string
}

export interface ImageOverview {
  choice: ImageChoice | null
  /** What the person uses when they have no endpoint of their own. */
  fallback: ImageChoice | null
}

/** What one picture from the operator's endpoint costs, on a server with plans. */
export const creditsPerImage = 25

export const ImagePrompt = z
  .string()
  .transform((text) => text.replaceAll('\r\n', '\n').trim())
  .pipe(z.string().min(1, 'cannot be empty').max(limits.synopsis))

export const ImageRequest = z.object({
  prompt: ImagePrompt,
  /** Leaves the project's visual style out. */
  direct: z.boolean().default(false),
})
export type ImageRequest = z.infer<typeof ImageRequest>

/** A tab is to call its own endpoint with this, and hand in the picture under `call`. */
export interface ImageOrder {
  type: 'order'
  call: string
  baseUrl: string
  model: string
  size?: string
  prompt: string
}

export type ImageEvent =
  /** The server has called the endpoint. */
  { type: 'working' } | ImageOrder | { type: 'made'; asset: string } | { type: 'failed'; error: ErrorBody }

export const PromptRequest = z.object({ contextTokens: InlineRequest.shape.contextTokens })
export type PromptRequest = z.infer<typeof PromptRequest>

export const PromptAnswer = InlineAnswer.pick({ text: true, used: true })
export type PromptAnswer = z.infer<typeof PromptAnswer>

export function visualStyleOf(story: Story): RecordOf<'visualStyle'> | undefined {
  return story.all('visualStyle')[0]
}

export interface ImageRoutes {
  'GET /api/image-model': { query: { project?: string }; reply: ImageOverview }
  'PUT /api/image-model': { body: z.input<typeof ImageSettingsInput>; reply: { choice: ImageChoice } }
  'DELETE /api/image-model': { reply: Empty }
  /** Has the person's model describe the note. Answers with server-sent events, each an `InlineEvent`. */
  'POST /api/projects/:project/notes/:note/image-prompt': { body: PromptRequest; reply: void }
  /** That answer without the model's remarks. */
  'POST /api/projects/:project/notes/:note/image-prompt/draft': {
    body: PromptAnswer
    reply: { prompt: string }
  }
  /** Answers with server-sent events, each an `ImageEvent`. Closing the connection stops the generation. */
  'POST /api/projects/:project/notes/:note/tries': { body: z.input<typeof ImageRequest>; reply: void }
  /** Keeps what a tab generated. The body is `multipart/form-data`, with `prompt` and `file`. */
  'PUT /api/projects/:project/notes/:note/tries/:call': { reply: AddedAsset }
}
