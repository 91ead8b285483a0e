// A clock for a busy Linux machine, on which the time that passes says little.
import { readdirSync, readFileSync } from 'node:fs'

const tickMilliseconds = 10

/** A process or a thread may end while it is being read. */
function orNothing(read) {
  try {
    return read()
  } catch (error) {
    if (error.code !== 'ENOENT' && error.code !== 'ESRCH') throw error
    return 0
  }
}

/** A process's threads if `own`, its children that have ended, and all that those still running have used. */
function usedBy(pid, own) {
  const read = (file) => readFileSync(`/proc/${pid}/${file}`, 'utf8')
  const [user, system] = read('stat').split(') ').at(-1).split(' ').slice(13, 15).map(Number)
  let used = (user + system) * tickMilliseconds
  for (const thread of readdirSync(`/proc/${pid}/task`)) {
    used += orNothing(() => {
      const children = read(`task/${thread}/children`).match(/\d+/g) ?? []
      const itself = own ? parseInt(read(`task/${thread}/schedstat`)) / 1e6 : 0
      return children.reduce((sum, child) => sum + orNothing(() => usedBy(child, true)), itself)
    })
  }
  return used
}

/** The CPU milliseconds so far of all that this process has started: the server, the database and commands. */
export const cpuOfChildren = () => usedBy(process.pid, false)
