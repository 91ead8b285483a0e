import { Router } from 'express'
import type { Services } from '../services.js'

export function passageRoutes(_services: Services): Router {
  return Router()
}
