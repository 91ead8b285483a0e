import { ollamaModel, runAgent } from '@inkwarden/agent-client'

const form = /** @type {HTMLFormElement} */ (document.querySelector('form'))
const { address, model, draft, question, ask, stop, answer } = form

/** @type {import('@inkwarden/agent-client').Tool} */
const countWord = {
  name: 'count_word',
  description: 'How many times a word appears in the draft',
  parameters: { type: 'object', properties: { word: { type: 'string' } }, required: ['word'] },
  /** @param {{ word: string }} input */
  execute({ word }) {
    const segments = new Intl.Segmenter(undefined, { granularity: 'word' }).segment(draft.value)
    return [...segments].filter(({ segment }) => segment.toLowerCase() === word.toLowerCase()).length
  },
}

form.addEventListener('submit', async (event) => {
  event.preventDefault()
  const control = new AbortController()
  stop.onclick = () => control.abort()
  ask.disabled = true
  answer.value = ''

  const { text, error } = await runAgent({
    model: ollamaModel({ baseUrl: address.value, model: model.value }),
    prompt: question.value,
    tools: [countWord],
    signal: control.signal,
    onEvent(event) {
      if (event.type === 'text') answer.value += event.text
      if (event.type === 'retract' || event.type === 'result') answer.value = ''
    },
  })
  answer.value = error ? `${error.message} ${error.remedy}` : text
  ask.disabled = false
})
