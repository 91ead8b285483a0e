/** The error codes of RFC 6749, 7591 and 8707 that this server gives. */
type Code =
  | 'invalid_request'
  | 'invalid_client'
  | 'invalid_grant'
  | 'invalid_target'
  | 'invalid_client_metadata'
  | 'invalid_redirect_uri'

/** A refusal for an OAuth client, which acts on the standard code. */
export class OAuthRefusal extends Error {
  readonly code: Code
  /** The connection that was revoked because its code or token came a second time. */
  readonly replayedOn: string | undefined

  constructor(code: Code, message: string, replayedOn?: string) {
    super(message)
    this.code = code
    this.replayedOn = replayedOn
  }
}
