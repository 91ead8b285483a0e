// kill -9 of the server in the middle of a write, while someone types.
import { activitiesOn } from './activities.mjs'
import { withStage } from './stage.mjs'
import { checkAll, conclude, strike } from './strike.mjs'

export async function inflict({ kills, engines, random }) {
  const rows = []
  for (const engine of engines) {
    await withStage({ engine }, async (stage) => {
      const activities = await activitiesOn(stage, ['typing', 'cards', 'approvals', 'merges', 'imports'])
      const [typing] = activities
      for (let round = 0; round < kills / engines.length; round++) {
        const target = activities[round % activities.length]
        await strike(target, target === typing ? [] : [typing], random, () => stage.server.stop('SIGKILL'))
        target.faults = (target.faults ?? 0) + 1
        await stage.server.start()
        await checkAll(activities)
        process.stderr.write('.')
      }
      rows.push(...(await conclude(stage, activities)))
    })
  }
  return rows
}
