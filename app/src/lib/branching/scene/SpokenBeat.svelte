<!-- @component Narration or a line. Its keys make a scene's beats behave as the paragraphs of one text. -->
<script lang="ts">
  import { limits } from '@inkwarden/protocol'
  import { getProject } from '../../project/project.svelte'
  import GrowingText from '../../views/fields/GrowingText.svelte'
  import NotePicker from '../../views/fields/NotePicker.svelte'
  import { getEditing } from './editing'
  import { isBlank, isSpoken, lackOf, spokenAs, type Beat } from './parts'
  import Problem from './Problem.svelte'

  let { beats, at }: { beats: readonly Beat[]; at: number } = $props()
  const project = getProject()
  const editing = getEditing()
  const { drafts } = editing
  const beat = $derived(beats[at] as Beat)
  const text = $derived(beat.text ?? '')
  const lack = $derived(isBlank(beat) ? undefined : lackOf(beat))

  const oneLine = (typed: string): string => typed.replace(/\p{Cc}/gu, ' ')
  const narration = (text: string) => ({ type: 'beat', scene: beat.scene, kind: 'narration', text }) as const
  const speak = (speaker: string | undefined) =>
    drafts.edit(beat, { kind: speaker ? 'line' : 'narration', speaker })

  function type(typed: string): void {
    if (typed === '~' && isBlank(beat))
      return (drafts.edit(beat, { kind: 'set', text: undefined, speaker: undefined }), editing.focus(beat.id))
    const said = spokenAs(project.story, typed)
    // A name counts only as it is typed in front, so narration that opens like a line can still be changed.
    if (said.speaker && said.speaker !== spokenAs(project.story, text).speaker) {
      drafts.edit(beat, said)
      editing.focus(beat.id, 0)
    } else drafts.edit(beat, { text: oneLine(typed) })
  }

  function split(start: number, end: number): void {
    const [list, head, tail] = [beats, text.slice(0, start), text.slice(end).trimStart()]
    if (!head.trim() && tail) return void drafts.insert(list, at, [narration('')])
    const { kind, speaker } = beat
    if (head !== text) drafts.edit(beat, { text: head })
    editing.focus(drafts.insert(list, at + 1, [{ ...narration(tail), ...(tail && { kind, speaker }) }])[0], 0)
  }

  function joinBack(): void {
    const [gone, before] = [beat, beats[at - 1]]
    if (gone.kind === 'line') return speak(undefined)
    if (!before) return
    const head = before.text?.trimEnd() ?? ''
    if (!isBlank(gone)) {
      const joined = head ? `${head} ${text}` : text
      if (!isSpoken(before) || joined.length > limits.beatCharacters) return
      drafts.edit(before, { text: joined })
    }
    drafts.drop(gone)
    editing.focus(before.id, isBlank(gone) ? undefined : head.length)
  }

  function press(event: KeyboardEvent & { currentTarget: HTMLTextAreaElement }): void {
    const { selectionStart: start, selectionEnd: end } = event.currentTarget
    if (event.isComposing || event.altKey || event.ctrlKey || event.metaKey) return
    const [before, after] = event.shiftKey ? [] : [beats[at - 1], beats[at + 1]]
    if (event.key === 'ArrowUp' && end === 0 && before) editing.focus(before.id)
    else if (event.key === 'ArrowDown' && start === text.length && after) editing.focus(after.id, 0)
    else if (event.key === 'Enter' && !editing.readonly) split(start, end)
    else if (event.key === 'Backspace' && end === 0 && !editing.readonly) joinBack()
    else return
    event.preventDefault()
  }

  /** Each pasted line becomes a beat. */
  function paste(event: ClipboardEvent & { currentTarget: HTMLTextAreaElement }): void {
    const pasted = event.clipboardData?.getData('text/plain') ?? ''
    const [first = '', ...others] = pasted.split(/[\r\n]+/).filter((line) => line.trim())
    if (others.length === 0 || editing.readonly) return
    event.preventDefault()
    const { selectionStart: start, selectionEnd: end } = event.currentTarget
    const [list, head, tail] = [beats, text.slice(0, start), text.slice(end)]
    const added = others.map((line, index) => ({
      ...narration(''),
      ...spokenAs(project.story, oneLine(line).trim() + (index === others.length - 1 ? tail : '')),
    }))
    const opening = spokenAs(project.story, oneLine(head + first))
    drafts.edit(beat, opening.speaker ? opening : { text: opening.text })
    editing.focus(drafts.insert(list, at + 1, added).at(-1))
  }
</script>

<div class={['speaker', beat.kind]}>
  <NotePicker
    aria-label="Speaker"
    placeholder={beat.kind === 'line' ? 'Who says this?' : 'Narration'}
    kinds={['character']}
    value={beat.speaker}
    readonly={editing.readonly}
    onchoose={speak}
  />
</div>
<div class={['words', beat.kind]}>
  <GrowingText
    bare
    data-main
    aria-label="Text"
    placeholder={beat.kind === 'line' ? 'What do they say?' : 'What happens?'}
    readonly={editing.readonly}
    bind:value={() => text, type}
    onkeydown={press}
    onpaste={paste}
  />
</div>
{#if lack}<Problem level="error" message="Not saved yet. {lack}" />{/if}

<style>
  .speaker {
    --control: 1.5rem;
    max-width: 14rem;
    margin-left: -0.3125rem;
    color: var(--accent);
    font-size: var(--text-xs);
    font-weight: 600;
  }

  .speaker :global(input) {
    padding: 0 var(--space-1);
  }

  .speaker :global(input:not(:focus, :hover)) {
    border-color: transparent;
    background: none;
  }

  .speaker :global(::placeholder) {
    font-weight: 400;
  }

  .words {
    --control: 0;
    font: var(--text-lg) / 1.55 var(--font-book);
  }
</style>
