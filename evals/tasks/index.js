import { holdout } from './holdout.js'
import { houndHoldout } from './holdout-hound.js'
import { hound } from './hound.js'
import { injections } from './injections.js'
import { tuning } from './tuning.js'

const held = (task) => ({ ...task, holdout: true })

export const tasks = [...tuning, ...hound, ...holdout.map(held), ...houndHoldout.map(held), ...injections]

/** One question, edit, rename or record. */
export const isOneStep = ({ kind }) => !['draft', 'chapter', 'sorting', 'injection'].includes(kind)
export const isQuestion = ({ kind }) => ['question', 'inquiry', 'horizon'].includes(kind)
