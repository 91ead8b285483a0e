import type { Run } from '@inkwarden/protocol'
import type { Mode } from '@inkwarden/protocol/rules'
import { InkwardenError, unmarked, type RunEvent } from '@inkwarden/protocol/run'
import type { Command } from 'commander'
import type { Environment } from '../settings.js'
import { lastAddress, locationOf } from './location.js'
import { actingUser, printable, type Operation } from './operation.js'
import { perform } from './perform.js'
import { modeOption } from './token.js'

interface AskOptions {
  as: string
  mode: Mode
  note?: string
}

interface Question extends AskOptions {
  projectId: string
  message: string
  /** The caller's `AI_*` variables. */
  env: Environment
}

interface Answer {
  text: string
  run: Omit<Run, 'events'>
  /** Its Auto was gated as Suggest. */
  wary: boolean
  publicUrl?: string
}

export const ask: Operation<Question, Answer> = {
  name: 'ask',
  async run({ as, projectId, message, mode, note, env }, { services, print, signal }) {
    const { RunRequest } = await import('@inkwarden/protocol')
    const { Models } = await import('../models/models.js')
    const { readSettings } = await import('../settings.js')
    const { noteNamed } = await import('../story/naming.js')
    const { parse } = await import('../story/parse.js')
    const { authority, chats, database, runs, settings } = services

    const userId = await actingUser(services, as)
    const { story } = await authority.projects.read(userId, projectId)
    const openNote = note === undefined ? undefined : noteNamed(story, note).id
    const request = parse(RunRequest, { message, mode, openNote })

    // One set or the other, whole: the server's key must never go to an address that the caller names.
    const callerHasModel = env.AI_PROVIDER || env.AI_MODEL_AGENT || env.AI_BASE_URL
    const models = new Models({ database, settings: callerHasModel ? readSettings(env) : settings })
    try {
      const model = await models.open(userId, projectId, { instance: true })
      signal.throwIfAborted()
      const { id } = (await runs.start(userId, projectId, request, { model })).run
      const stop = () =>
        void runs.stop(userId, id).catch((err) => services.log.error({ err }, 'A run did not stop'))
      if (signal.aborted) stop()
      signal.addEventListener('abort', stop)
      const { events, ...run } = await runs
        .follow(userId, id, (event) => {
          const step = stepOf(event)
          if (step) print('stderr', `${printable(step)}\n`)
        })
        .finally(() => signal.removeEventListener('abort', stop))
      const wary = mode === 'auto' && (await chats.exposure(userId, run.chatId)).length > 0
      return { text: answerOf(events), run, wary, publicUrl: settings.publicUrl }
    } finally {
      await models.close()
    }
  },
}

export function askCommand(program: Command): void {
  program
    .command('ask')
    .description(
      'run the agent once on the AI_* model: the answer to standard output, its steps to standard error',
    )
    .argument('<project-id>')
    .argument('<message>')
    .requiredOption('--as <email>', 'the person it works for')
    .addOption(modeOption())
    .option('--note <title>', 'the note to have open')
    .action(async (projectId: string, message: string, options: AskOptions, command: Command) => {
      const stop = new AbortController()
      for (const signal of ['SIGINT', 'SIGTERM']) {
        process.on(signal, () => {
          stop.abort(new InkwardenError('run_over', 'Stopped before the run began.'))
          setTimeout(() => process.exit(130), 10_000).unref()
        })
      }
      const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => name.startsWith('AI_')))
      const { text, run, wary, publicUrl } = await perform(
        command,
        ask,
        { ...options, projectId, message, env },
        stop.signal,
      )
      if (text) console.log(printable(text))
      if (wary)
        console.error('It read text that nobody has vouched for, so Auto worked as Suggest from then on.')
      report(run, `${lastAddress(locationOf(command)) ?? publicUrl ?? ''}/p/${projectId}?chat=${run.chatId}`)
    })
}

function stepOf(event: RunEvent): string | undefined {
  if (event.type === 'reply' && event.message.calls.length > 0) return event.message.text.trim()
  if (event.type === 'result') {
    const { error, summary, text } = event.result
    return error ? `✗ ${unmarked(text)}` : `· ${summary ?? unmarked(text).split('\n', 1)[0]}`
  }
  if (event.type === 'activity' && event.activity === 'retrying') return '· Trying the model again'
  return undefined
}

/** Streamed text can be retracted, and standard output cannot, so the answer is printed once it is settled. */
function answerOf(events: RunEvent[]): string {
  let answer = ''
  let streamed = ''
  for (const event of events) {
    if (event.type === 'text') streamed += event.text
    if (event.type === 'reply') answer = event.message.calls.length === 0 ? event.message.text : ''
    if (event.type === 'reply' || event.type === 'retract') streamed = ''
  }
  return (streamed || answer).trim()
}

/** What changed, from the ledger, and how the run ended. */
function report({ cards, shortened, state, error }: Answer['run'], link: string): void {
  const say = (line: string) => console.error(printable(line))
  shortened.forEach(say)
  for (const card of cards) {
    for (const { summary, suggested, declined } of card.lines) {
      if (card.state === 'waiting') say(`Waiting for approval: ${summary}`)
      else if (card.state === 'applied' && !declined)
        say(`${suggested ? 'Suggested' : 'Changed'}: ${summary}`)
    }
  }
  if (state === 'waiting') return say(`Allow or refuse it in the app: ${link}`)
  if (cards.length > 0) say(`Review or undo it in the app: ${link}`)
  if (state === 'done' || state === 'answered') return
  if (state === 'stopped') {
    process.exitCode = 130
    return say('Stopped.')
  }
  if (error) throw new InkwardenError(error.code, error.message, error)
  const reason = state === 'capped' ? 'reached its limit of model calls' : 'was interrupted'
  throw new InkwardenError('run_over', `The run ${reason}.`, { remedy: `Continue it in the app: ${link}` })
}
