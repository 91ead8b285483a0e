import { Router } from 'express'
import type { Services } from '../services.js'

export function inlineRoutes(_services: Services): Router {
  return Router()
}
