import { importances, setupStates, threadColours, type Command } from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import { z } from 'zod'
import { createdBy } from '../authority/digest.js'
import { noteNamed } from '../story/naming.js'
import { findNamed, recordNamed } from '../story/record-names.js'
import { given, givenBlock, givenNote, Name, Remove, setRecord, Words } from './record-changes.js'
import { defineTool } from './tool.js'

const Rename = Name.optional()

export const setEvent = defineTool({
  name: 'set_event',
  description: 'Add or change an event on the timeline.',
  destructive: true,
  input: z.object({
    title: Name,
    start: Words.describe('YYYY-MM-DD HH:mm, or less'),
    end: Words,
    thread: Words,
    note: Words.describe('The note that tells of it'),
    rename: Rename,
    remove: Remove,
  }),
  async write({ title, start, end, thread, note, rename, remove }, story, textOf) {
    const existing = findNamed(story, 'event', title)
    const anchor = givenNote(story, note)
    const changes = {
      title: rename ?? (existing ? undefined : title),
      start: start?.trim() || undefined,
      end: given(end),
      thread: given(thread, (name) => recordNamed(story, 'thread', name).id),
      note: anchor,
      block: await givenBlock(story, textOf, anchor, existing?.note, undefined),
    }
    return [setRecord('event', existing, changes, remove)]
  },
})

export const setThread = defineTool({
  name: 'set_thread',
  description: 'Add or change a plot thread. With scene, its text in that scene.',
  destructive: true,
  input: z.object({
    name: Name,
    scene: Name.optional(),
    text: Words,
    resolved_in: Words.describe('Scene'),
    rename: Rename,
    remove: Remove,
  }),
  write({ name, scene: sceneName, text, resolved_in, rename, remove }, story) {
    const existing = findNamed(story, 'thread', name)
    const colour = threadColours[story.all('thread').length % threadColours.length]
    const changes = {
      ...(existing ? { name: rename } : { name: rename ?? name, colour }),
      resolvedIn: givenNote(story, resolved_in),
    }
    if (sceneName === undefined) {
      if (text?.trim())
        throw new InkwardenError('bad_request', 'A thread has text only in a scene. Give the scene too.')
      return [setRecord('thread', existing, changes, remove)]
    }
    const scene = noteNamed(story, sceneName).id
    const first: Command[] =
      !existing || rename || resolved_in !== undefined ? [setRecord('thread', existing, changes)] : []
    const cell = story.referringTo(scene, 'cell').find((each) => each.thread === existing?.id)
    if (!remove && (cell ? text === undefined : !text?.trim())) {
      if (resolved_in === undefined)
        throw new InkwardenError('bad_request', 'Give the text for that scene, or resolved_in.')
      return first
    }
    const thread = existing?.id ?? createdBy(first[0] as Command)
    return [
      ...first,
      setRecord('cell', cell, cell ? { text } : { thread, scene, text }, remove || !text?.trim()),
    ]
  },
})

export const setSetup = defineTool({
  name: 'set_setup',
  description: 'Add or change a setup (foreshadowing) and its payoff.',
  destructive: true,
  input: z.object({
    name: Name,
    planted_in: Words.describe('Scene'),
    paid_in: Words.describe('Scene'),
    quote: Words.describe('Words of the paragraph'),
    state: z.enum(setupStates).optional(),
    technique: Words,
    importance: z.enum(importances).optional(),
    remove: Remove,
  }),
  async write({ name, planted_in, paid_in, quote, state, technique, importance, remove }, story, textOf) {
    const existing = findNamed(story, 'setup', name)
    const [plantedIn, paidIn] = [givenNote(story, planted_in), givenNote(story, paid_in)]
    const quotesPayoff = Boolean(paidIn) && !plantedIn
    const followingPayoff = paidIn
      ? 'paid off'
      : paidIn === null && existing?.state === 'paid off'
        ? 'open'
        : undefined
    const changes = {
      name: existing ? undefined : name,
      technique: given(technique),
      importance,
      state: state ?? followingPayoff,
      plantedIn,
      plantedBlock: await givenBlock(
        story,
        textOf,
        plantedIn,
        existing?.plantedIn,
        quotesPayoff ? undefined : quote,
      ),
      paidIn,
      paidBlock: await givenBlock(story, textOf, paidIn, existing?.paidIn, quotesPayoff ? quote : undefined),
    } as const
    return [setRecord('setup', existing, changes, remove)]
  },
})

export const setRelease = defineTool({
  name: 'set_release',
  description: 'Add or change a release (a book or instalment).',
  destructive: true,
  input: z.object({
    title: Name,
    ships: Words.describe('Folder or chapter'),
    rename: Rename,
    remove: Remove,
  }),
  write({ title, ships, rename, remove }, story) {
    const existing = findNamed(story, 'release', title)
    const own = existing
      ? { title: rename }
      : { title: rename ?? title, order: Math.floor(story.releases.at(-1)?.order ?? 0) + 1 }
    return [setRecord('release', existing, { ...own, ships: givenNote(story, ships) }, remove)]
  },
})
