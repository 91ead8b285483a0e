import type { ErrorEntry } from './errors.js'

const mistake = (remedy: string): ErrorEntry => ({ status: 422, fault: 'call', remedy })
const failure = (remedy: string, status = 502): ErrorEntry => ({ status, fault: 'run', remedy })
/** Only a diagnosis finds these, and it gives the fix for that browser and that server. */
const blocked = failure('Allow this site to reach the model server.')

/**
 * Failures of a model or of the way to it. None travels as a 401 or 403: a provider that refuses a key
 * says nothing about the person's own session.
 */
export const modelErrors = {
  model_unreachable: failure('Start the model server, or check its address.'),
  model_origin_refused: blocked,
  model_permission_denied: blocked,
  model_mixed_content: blocked,
  model_blocked_by_csp: blocked,
  model_bad_address: failure('Check the provider and its base URL.', 400),
  model_key_refused: failure('Check the API key.'),
  model_not_found: failure('Choose a model from the server’s list, or install this one.'),
  model_quota: failure('Add credit with the provider, or choose another model.'),
  model_busy: failure('Wait a little, then try again.', 503),
  model_silent: failure('Try again, or choose a smaller model.', 504),
  model_interrupted: failure('Try again. If it keeps happening, see the model server’s log.'),
  model_failed: failure('Try again. If it keeps happening, see the model server’s log.'),
  model_rejected: failure('Check the model’s settings, or choose another model.'),
  model_declined: failure('Reword the request, or choose another model.'),
  model_lacks_tools: failure(
    'Choose a model that can call tools, or start vLLM with --enable-auto-tool-choice or llama.cpp with --jinja.',
  ),
  model_confused: failure('Reword the request, or choose a larger model.'),
  model_repeating: failure('Reword the request, or choose a larger model.'),
  context_overflow: failure('Send less, or give the model a larger context.', 413),
  cut_off: mistake('Continue, or ask for it in parts.'),
  malformed_call: mistake('Correct the call and make it again.'),
  tool_failed: mistake('Make the call again if it is still needed.'),
  not_run: mistake('Make the call again if it is still needed.'),
  call_interrupted: mistake('Check whether it took effect before making it again.'),
} satisfies Record<string, ErrorEntry>
