// The journeys share one server, one browser and a few windows, since opening those is most of what they cost.
import './room/first-visit.js'
import './room/accounts.js'
import './room/ai.js'
import './room/binder.js'
import './room/notes.js'
import './room/tabs.js'
import './room/finding.js'
import './room/screens.js'
