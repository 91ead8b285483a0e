import { createInterface } from 'node:readline'
import { Writable } from 'node:stream'
import { InkwardenError } from '@inkwarden/protocol/run'
import type { Command } from 'commander'
import type { Services } from '../services.js'
import { actingUser, type Operation } from './operation.js'
import { perform } from './perform.js'

function logEvent({ log }: Services, security: string, account: string | undefined): void {
  log.info({ security, outcome: 'ok', account }, 'security')
}

export const addUser: Operation<{ email: string; name?: string; password: string }, string> = {
  name: 'user add',
  async run(input, { services }) {
    const { SignUp } = await import('@inkwarden/protocol')
    const { acceptPassword } = await import('../accounts/passwords.js')
    const { parse } = await import('../story/parse.js')
    const { password, ...user } = parse(SignUp.partial({ name: true }), input)
    const { userId } = await services.accounts.add({
      ...user,
      passwordHash: await acceptPassword(password, user),
    })
    logEvent(services, 'account-added', userId)
    return user.email
  },
}

export const resetPassword: Operation<{ email: string; password: string }, string> = {
  name: 'user password',
  async run(input, { services }) {
    const { SignUp } = await import('@inkwarden/protocol')
    const { parse } = await import('../story/parse.js')
    const { SignIns } = await import('../accounts/sign-ins.js')
    const { email, password } = parse(SignUp.omit({ name: true }), input)
    const { userId } = await services.accounts.setPassword(await actingUser(services, email), password)
    await new SignIns(services.database.sql, services.rates).reopen(email)
    logEvent(services, 'password-reset', userId)
    return email
  },
}

/** Without `email`, everyone. */
export const signOut: Operation<{ email?: string }, number> = {
  name: 'user sign-out',
  async run({ email }, { services }) {
    const userId = email === undefined ? undefined : await actingUser(services, email)
    const count = await services.accounts.shutOut(userId)
    logEvent(services, 'signed-out-by-operator', userId)
    return count
  },
}

export function userCommand(program: Command): void {
  const group = program.command('user').description('manage accounts')
  group
    .command('add')
    .description('add an account that owns a new workspace; the password is read from standard input')
    .argument('<email>')
    .option('--name <name>', 'shown to collaborators (default: the address up to the @)')
    .action(async (email: string, { name }: { name?: string }, command: Command) => {
      const added = await perform(command, addUser, { email, name, password: await readPassword() })
      console.log(`Added ${added}.`)
    })
  group
    .command('password')
    .description('reset a password and end that account’s sessions; the password is read from standard input')
    .argument('<email>')
    .action(async (email: string, _options: object, command: Command) => {
      const reset = await perform(command, resetPassword, { email, password: await readPassword() })
      console.log(`Set a new password for ${reset}, and signed them out everywhere.`)
    })
  group
    .command('sign-out')
    .description('end an account’s sessions and revoke its connections')
    .argument('[email]')
    .option('--all', 'do so for every account')
    .action(async (email: string | undefined, { all }: { all?: boolean }, command: Command) => {
      if (!email === !all) command.error('Give an email address, or --all.')
      const count = await perform(command, signOut, { email })
      console.log(`Ended the sessions and connections of ${email ?? `all accounts (${count})`}.`)
    })
}

const longestLine = 64 * 1024

/** The first line of standard input. At a terminal it is asked for and not echoed. */
async function readPassword(): Promise<string> {
  const { stdin, stderr } = process
  const nowhere = new Writable({ write: (_chunk, _encoding, done) => done() })
  const lines = createInterface({ input: stdin, output: nowhere, terminal: stdin.isTTY === true })
  lines.on('SIGINT', () => process.kill(process.pid, 'SIGINT'))
  let bytes = 0
  stdin.on('data', (chunk: Buffer) => (bytes += chunk.length) > longestLine && lines.close())
  if (stdin.isTTY) stderr.write('Password: ')
  const { value } = await lines[Symbol.asyncIterator]().next()
  if (stdin.isTTY) stderr.write('\n')
  lines.close()
  stdin.destroy()
  if (value === undefined && bytes > longestLine)
    throw new InkwardenError('too_large', 'The first line of standard input is too long for a password.', {
      remedy: 'Give the password alone.',
    })
  return value ?? ''
}
