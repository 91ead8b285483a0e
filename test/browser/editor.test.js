import test from 'tape'
import { desk, model } from './editor/desk.js'
import './editor/writing.js'
import './editor/footnotes.js'
import './editor/tools.js'
import './editor/suggestions.js'
import './editor/inline.js'
// Last, since it ends by retiring every note's cache.
import './editor/saving.js'

test('neither page left an error uncaught', async (t) => t.deepEqual(desk.errors, []))
test.onFinish(() => Promise.all([desk.close(), model.close()]))
