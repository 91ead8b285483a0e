// What another process has used, as Linux reports it.
import { readFileSync } from 'node:fs'

/** With its children, such as the one that reads imports. */
function cpuOf(pid) {
  const ticks = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ').slice(11, 15)
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g) ?? []
  return [...ticks.map((count) => count / 100), ...children.map(cpuOf)].reduce((sum, each) => sum + each)
}

/** CPU in seconds, and its own resident memory in MB: now, and at its highest. */
export function useOf(pid) {
  const status = readFileSync(`/proc/${pid}/status`, 'utf8')
  const megabytes = (name) => Math.round(new RegExp(`${name}:\\s*(\\d+)`).exec(status)[1] / 1024)
  return { cpu: cpuOf(pid), memory: megabytes('VmRSS'), peak: megabytes('VmHWM') }
}
