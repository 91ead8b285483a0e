import { InkwardenError } from '@inkwarden/protocol/run'
import { distance } from 'fastest-levenshtein'
import { readSettings, settingNames, type Environment, type Settings } from './settings.js'

/**
 * The settings of a process that is all Inkwarden's, where a near miss is more likely a slip than another
 * program's variable. Ignoring `DATABSE_URL` would quietly put everyone's work in another database.
 */
export function readOwnSettings(env: Environment): Settings {
  const known = [...settingNames, 'DATABASE_URL']
  const absent = known.filter((name) => env[name] === undefined)
  for (const given of Object.keys(env).filter((name) => env[name] && !known.includes(name))) {
    const spelt = given.toUpperCase()
    // The first letters tell AI_BASE_URL from API_BASE_URL and XAI_BASE_URL.
    const meant = absent.find((name) => name.startsWith(spelt.slice(0, 2)) && distance(name, spelt) <= 2)
    if (!meant) continue
    throw new InkwardenError('bad_setting', `${given} is not a setting. Did you mean ${meant}?`, {
      remedy: `Rename it or, if it belongs to another program, define ${meant} as empty.`,
    })
  }
  return readSettings(env)
}
