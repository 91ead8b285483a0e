import type { ErrorEntry } from './errors.js'

/** For a code whose message says how to correct the call, or that is always thrown with a remedy of its own. */
const correct = 'Correct that and try again.'
const call = (status: number, remedy = correct): ErrorEntry => ({ status, fault: 'call', remedy })
const run = (status: number, remedy = correct): ErrorEntry => ({ status, fault: 'run', remedy })

/**
 * Refusals and failures of the Inkwarden server. Every loop's bundle carries these, so a remedy here is short, and
 * one that names a setting or an option is given where the error is thrown.
 */
export const serverErrors = {
  bad_request: call(400),
  too_large: call(413, 'Send it in smaller parts.'),
  unknown_tool: call(400),
  unknown_note: call(404, 'Check the title in the binder.'),
  ambiguous_note: call(409),
  text_not_found: call(409),
  text_ambiguous: call(409),
  unread: call(409),
  invalid_change: call(409, 'Choose another place or value.'),
  not_applied: call(409),
  declined: call(403),
  unauthenticated: run(401, 'Sign in again, or use a valid token.'),
  wrong_password: run(401, 'Check the email address and the password.'),
  not_found: run(404, 'Check the link, or ask the owner for access.'),
  forbidden: run(403, 'Ask an owner or admin of the workspace.'),
  bad_origin: run(403, 'Open Inkwarden at its own address.'),
  conflict: run(409, 'Reload and try again.'),
  ai_off: run(403, 'Turn AI on for the workspace and for the project.'),
  wrong_mode: run(403, 'Switch to Suggest or Auto.'),
  locked: run(423, 'An owner or admin can unlock it.'),
  stale: run(409),
  expired: run(410),
  already_answered: run(409, 'Nothing more is needed.'),
  run_over: run(409, 'Send a new message.'),
  run_active: run(409, 'Stop the run first.'),
  storage_full: run(507, 'Delete some versions, or ask for a larger quota.'),
  rate_limited: run(429, 'Wait, then try again.'),
  no_model: run(409, 'Choose a model in the AI settings.'),
  no_credits: run(402, 'Use your own model until the credits return.'),
  address_refused: run(400),
  bad_file: run(400, 'Save it as UTF-8 text or Markdown and try again.'),
  bad_setting: run(500),
  data_in_use: run(409),
  server_unreachable: run(503, 'Check that Inkwarden is running and that you are online.'),
  internal: run(500, 'Try again. If it keeps happening, see the server log.'),
} satisfies Record<string, ErrorEntry>
