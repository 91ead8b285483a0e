import type { Tool } from './tool.js'

export const passageTools: Tool[] = []
