export { generateImage, type GeneratedImage, type ImageOptions } from './generate.js'
