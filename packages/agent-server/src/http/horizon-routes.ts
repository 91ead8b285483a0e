import { Router } from 'express'
import type { Services } from '../services.js'

export function horizonRoutes(_services: Services): Router {
  return Router()
}
