import { InkwardenError } from '@inkwarden/protocol/run'

/** Refuses what the driver would misread. The address holds a password, so no error repeats it. */
export function checkPostgresUrl(text: string): void {
  if (!/^postgres(ql)?:\/\//.test(text)) {
    throw new InkwardenError('bad_setting', 'DATABASE_URL must start with postgres:// or postgresql://.')
  }
  // A Unix socket's address may name a user and no host.
  const url = URL.parse(text) ?? URL.parse(text.replace('@/', '@localhost/'))
  // A / or # in a password ends the host early, and what is left of the password would be sent as something else.
  if (!url || url.hash || url.pathname.includes('@')) {
    throw new InkwardenError('bad_setting', 'DATABASE_URL is not a valid address.', {
      remedy: 'Write postgres://user:password@host:port/database, with / ? # in a password as %2F %3F %23.',
    })
  }
}
