import { Router } from 'express'
import type { Services } from '../services.js'

export function assetRoutes(_services: Services): Router {
  return Router()
}
