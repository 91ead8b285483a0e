import type { Tool } from './tool.js'

export const continuityTools: Tool[] = []
