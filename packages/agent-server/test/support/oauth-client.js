import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js'

/**
 * Has the SDK's own client find the server's OAuth endpoints and sign in. `consent` plays the person's browser: it
 * takes the authorization address and gives the one that the browser ends at. `held` is what the client has stored.
 */
export async function signIn(
  endpoint,
  consent,
  { redirectUrl = 'http://127.0.0.1:1/back', fetch, ...rest } = {},
) {
  const held = {}
  const authProvider = {
    redirectUrl,
    clientMetadata: {
      client_name: 'Desk client',
      redirect_uris: [redirectUrl],
      token_endpoint_auth_method: 'none',
    },
    state: () => 'a state & more',
    clientInformation: () => held.client,
    saveClientInformation: (client) => void (held.client = client),
    tokens: () => held.tokens,
    saveTokens: (tokens) => void (held.tokens = tokens),
    codeVerifier: () => held.verifier,
    saveCodeVerifier: (verifier) => void (held.verifier = verifier),
    redirectToAuthorization: (url) => void (held.authorization = url),
    ...rest,
  }
  const transport = () => new StreamableHTTPClientTransport(new URL(endpoint), { authProvider, fetch })
  const client = new Client({ name: 'test', version: '1' })
  const first = transport()
  await client.connect(first).catch((error) => {
    if (!held.authorization) throw error
  })
  held.answer = new URL(await consent(held.authorization.href)).searchParams
  await first.finishAuth(held.answer.get('code'))
  await client.connect(transport())
  const call = async (name, given = {}) => (await client.callTool({ name, arguments: given })).content[0].text
  return { client, held, call }
}
