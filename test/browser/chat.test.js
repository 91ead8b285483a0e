import test from 'tape'
import { ada, ben, stage } from './chat/rooms.js'
// First, since it needs a server with no accounts.
import './chat/first-visit.js'
import './chat/tour.js'
import './chat/messages.js'
import './chat/cards.js'
import './chat/trust.js'
import './chat/jobs.js'
import './chat/desk.js'
import './chat/images.js'
import './chat/server-run.js'

test('neither page left an error uncaught', async (t) => t.deepEqual([...ada.errors, ...ben.errors], []))
test.onFinish(() => stage.close())
