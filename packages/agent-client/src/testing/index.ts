export { scriptedModel, type Script, type ScriptedModel, type Turn } from './scripted-model.js'
