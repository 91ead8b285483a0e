import { Router } from 'express'
import type { Services } from '../services.js'

export function transferRoutes(_services: Services): Router {
  return Router()
}
