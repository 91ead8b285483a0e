import { Router } from 'express'
import type { Services } from '../services.js'

export function connectionRoutes(_services: Services): Router {
  return Router()
}
