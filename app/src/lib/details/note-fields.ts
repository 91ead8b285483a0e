import { settings, tiers, timesOfDay, weights, type NoteKind, type StoryField } from '@inkwarden/protocol'
import type { Control } from '../views/fields/forms'

/** The typed fields that hold one text, number, choice or reference. */
export type SimpleField = Exclude<StoryField, 'states' | 'factions' | 'image'>

interface NoteControl extends Pick<Control, 'label' | 'half' | 'hint' | 'placeholder'> {
  input: 'line' | 'text' | 'date' | 'duration' | 'number' | 'reference' | readonly string[]
}

const half = true

export const noteControls: Record<SimpleField, NoteControl> = {
  release: { label: 'Revealed in', input: 'reference' },
  viewpoint: { label: 'Viewpoint', input: 'reference', half },
  location: { label: 'Place', input: 'reference', half },
  date: { label: 'Story date', input: 'date', placeholder: 'Such as 3 March 1889 14:30' },
  duration: { label: 'Duration', input: 'duration', half },
  setting: { label: 'Setting', input: settings, half },
  timeOfDay: { label: 'Time of day', input: timesOfDay, half },
  weight: { label: 'Weight', input: weights, half },
  targetWords: { label: 'Target length', input: 'number', placeholder: 'In words' },
  role: { label: 'Role', input: 'line', half },
  gender: { label: 'Gender', input: 'line', half },
  age: { label: 'Age', input: 'number', half, hint: 'At first appearance.' },
  occupation: { label: 'Occupation', input: 'line', half },
  arc: { label: 'Arc', input: 'text' },
  appearance: { label: 'Appearance', input: 'text' },
  tier: { label: 'Importance', input: tiers },
  born: { label: 'Born', input: 'date', half },
  died: { label: 'Died', input: 'date', half },
  firstAppearance: { label: 'First appearance', input: 'reference' },
  locationType: { label: 'Type', input: 'line', half },
  owner: { label: 'Owner', input: 'reference', half },
  category: { label: 'Category', input: 'line' },
}

export function fieldLabel(kind: NoteKind, field: SimpleField): string {
  return kind === 'location' && field === 'location' ? 'Part of' : noteControls[field].label
}
