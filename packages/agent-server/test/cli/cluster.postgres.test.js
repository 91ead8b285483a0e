// Two real servers on one PostgreSQL, behind nginx. The parts share them, and run in this order.
import './cluster/shared.js'
import './cluster/proxy.js'
import './cluster/rates.js'
import './cluster/metrics.js'
import './cluster/stopping.js'
import './cluster/logs.js'
