import { apiClient } from '@inkwarden/agent-client/api'
import type { PageLoad } from './$types'

// On the server, SvelteKit's `fetch` carries this visitor's cookie, so the client is made for each request.
export const load: PageLoad = async ({ fetch }) => {
  const api = apiClient('/inkwarden', { fetch })
  const session = await api('GET /api/session')
  if (session.state !== 'signed-in') return {}

  const params = { project: session.projects[0].id }
  const project = await api('GET /api/projects/:project', { params })
  const [latest] = await api('GET /api/projects/:project/chats', { params })
  const stored = latest && (await api('GET /api/chats/:chat', { params: { chat: latest.id } }))
  return { project, stored }
}
