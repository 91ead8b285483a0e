import { Router } from 'express'
import type { Services } from '../services.js'

export function continuityRoutes(_services: Services): Router {
  return Router()
}
