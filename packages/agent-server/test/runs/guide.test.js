import { estimateTokens } from '@inkwarden/agent-client'
import fc from 'fast-check'
import test from 'tape'
import { guideFor as makeGuide } from '#src/runs/guide/guide.js'
import { readingFor } from '#src/tools/as-of.js'
import { Marker } from '#src/tools/marker.js'
import { sampleProject } from '#src/transfer/sample.js'
import { book } from '../support/book.js'
import { jobsOf } from '../support/jobs.js'
import { testServer } from '../support/server.js'

const server = await testServer({ env: { RATE_LIMIT_FACTOR: '1000' } })

const filler = (count) =>
  Array.from({ length: count }, (_, line) => `The tide rose and fell, as it had ${line} times before.`).join(
    '\n\n',
  )
const b = await book(server, {
  seed: [
    [
      'Chapter 1. The Quay',
      'chapter',
      `${filler(300)}\n\nMr. Finch hid the deed in a biscuit tin. Nobody saw.\n\n${filler(300)}`,
    ],
    ['Chapter 2. The Reef', 'chapter', `${filler(100)}\n\nTom rowed a green dinghy out to the reef.`],
    ['Tom', 'character', 'He mends nets.'],
  ],
})
await b.api('PUT /api/model', {
  body: { provider: 'ollama', baseUrl: server.url, model: 'weak', guided: true },
})

const sample = await book(server, { owner: b.owner, project: sampleProject() })
const reading = await sample.read()

test.onFinish(() => server.close())

async function guideFor(message, { mode = 'auto', open = 'Chapter 2. The Reef', ...rest } = {}) {
  return (await b.run(mode, { tour: false, message, openNote: b.ids[open], ...rest })).grant.setup.guide
}

test('a question can be answered from a note’s typed fields', async (t) => {
  await b.send({ type: 'note.update', note: b.ids.Tom, fields: { age: 41 } })
  t.match((await guideFor('What age is Tom?')).questions[0].prompt, /\(Tom\) Age of Tom: 41\./)
})

test('a property may have any name', async (t) => {
  await b.send({ type: 'note.update', note: b.ids.Tom, fields: { properties: { toString: 'twine' } } })
  t.match((await guideFor('Who has twine?')).questions[0].prompt, /toString of Tom: twine/)
})

test('every form fits the tool that it fills in', async (t) => {
  const { guide, tools } = (
    await b.run('auto', {
      tour: false,
      message: 'something about the dinghy',
      openNote: b.ids['Chapter 2. The Reef'],
    })
  ).grant.setup
  for (const { tool, schema, fixed } of Object.values(guide.changes).filter((form) => form.tool)) {
    const { properties } = tools.find(({ name }) => name === tool).parameters
    const unknown = Object.entries({ ...schema.properties, ...fixed }).filter(
      ([name, field]) =>
        !properties[name] || field.enum?.some((value) => properties[name].enum?.includes(value) === false),
    )
    t.deepEqual(unknown, [], tool)
  }
})

test('a question gets the passages that matter, not the chapter, and no forms', async (t) => {
  const { questions, sort, changes } = await guideFor('Where is the deed hidden?')
  const question = questions[0].prompt
  t.match(question, /\(Chapter 1\. The Quay\) .*Mr\. Finch hid the deed in a biscuit tin/)
  t.ok(question.length < 2_500)
  t.deepEqual([sort, changes], [undefined, {}])
  t.equal((await guideFor('Who owns the zeppelin?')).questions, undefined)
  t.deepEqual((await guideFor('trash this', { mode: 'ask' })).changes, {})
})

test('an edit looks in the note that is named, else the open one, else the selection', async (t) => {
  const place = async (...given) => {
    const { passages, fixed } = (await guideFor(...given)).changes.edit
    return passages ? [passages[0].arguments.note, passages[0].text] : [fixed.note, fixed.find]
  }
  t.deepEqual(await place('in chapter 1 make the biscuit tin a teapot'), [
    'Chapter 1. The Quay',
    'Mr. Finch hid the deed in a biscuit tin.',
  ])
  t.deepEqual(await place('make the dinghy red'), [
    'Chapter 2. The Reef',
    'Tom rowed a green dinghy out to the reef.',
  ])
  t.equal((await place('make it gloomier', { selection: 'out to the reef' }))[1], 'out to the reef')
})

test('the note to change is fixed by the server wherever the request leaves no doubt', async (t) => {
  const note = async (action, message) => (await guideFor(message)).changes[action]?.fixed?.note
  t.equal(await note('trash', 'trash this note'), 'Chapter 2. The Reef')
  t.equal(await note('trash', 'get rid of Tom'), 'Tom')
  t.equal(
    await note('trash', 'get rid of the old draft'),
    undefined,
    'a trash never falls back on the open note',
  )
  t.equal(await note('add', 'add: Tom went home.'), 'Chapter 2. The Reef')
  t.equal(await note('add', 'add to Tom: He is forty.'), 'Tom')
  t.equal(await note('rename', 'call chapter 1 "Landfall"'), 'Chapter 1. The Quay')
})

test('a plain question needs no question mark, and a change may begin like one', async (t) => {
  const sorts = async (message) => Object.keys((await guideFor(message)).changes).length > 0
  for (const message of [
    'how much did Tom pay',
    'where is the deed',
    'tell me about Tom',
    'did I name the dog',
  ])
    t.notOk(await sorts(message), message)
  for (const message of [
    'where it says green put red',
    'have Tom row faster',
    'can you make it red?',
    'how about a red dinghy',
  ])
    t.ok(await sorts(message), message)
})

test('dictated words are added as typed, and an order to write is not', async (t) => {
  const dictated = async (message) => (await guideFor(message)).changes.add.fixed.text
  t.equal(await dictated('add to Tom: He said, “No.” Then he left.'), 'He said, “No.” Then he left.')
  t.equal(await dictated('end it with "Nobody came." please'), 'Nobody came.')
  t.equal(await dictated('last line: "Nobody came."'), 'Nobody came.')
  for (const message of [
    'add a paragraph: Describe the storm.',
    'add a line where he says "Get out."',
    'add more: something about gulls',
  ])
    t.equal(await dictated(message), undefined, message)
})

test('a request that quotes the text cannot become a rename', async (t) => {
  for (const message of ['in ch one, biscuit tin -> teapot', 'ch one biscuit tin teapot']) {
    const { edit, rename = edit } = (await guideFor(message)).changes
    t.equal(rename.tool, 'edit_text', message)
  }
})

test('after a no, a guided run has nothing left to try', async (t) => {
  const run = await b.run('auto', { tour: false, message: 'get rid of Tom' })
  await b.answer((await run.call('trash_note', { note: 'Tom' })).waitingOn, false)
  const { sort, questions, changes, otherwise } = (await run.resume()).grant.setup.guide
  t.deepEqual([sort, questions, changes, otherwise], [undefined, undefined, {}, 'Nothing was changed.'])
})

test('instructions and examples are the same bytes for every request', async (t) => {
  const guides = [await guideFor('Who is Tom?'), await guideFor('make the dinghy red', { mode: 'suggest' })]
  t.equal(
    new Set(guides.map(({ instructions, examples }) => JSON.stringify([instructions, examples]))).size,
    1,
  )
})

const sampleGuide = (message, { open = 'The Crossing', on = reading, step, ...rest } = {}) =>
  makeGuide(
    on,
    new Marker(on, 'run'),
    { message, mode: 'auto', mentions: [], openNote: sample.ids[open], ...rest },
    step,
  )

const ownEdit = ({ changes: { edit } }) => edit?.guess ?? edit?.fixed ?? {}

const plain = (value) => JSON.parse(JSON.stringify(value))

test('a request whose wording settles it becomes a call that the server accepts', async (t) => {
  const details = (note, properties) => ['update_note', { note, properties }]
  const cases = {
    'change Davy’s age from 28 to thirty-one': details('Davy Roake', { age: 31 }),
    'staus of The Drum back to draft': ['update_note', { note: 'The Drum', status: 'draft' }],
    'rename Tull to Gedge': ['update_note', { note: 'Amos Tull', title: 'Amos Gedge' }],
    'Mrs. Budd’s surname is Gedge now, catch every mention': [
      'replace_all',
      { find: 'Budd', replace: 'Gedge', match_case: true },
    ],
    'dull title. A Mile of Road will do': ['update_note', { note: 'The Crossing', title: 'A Mile of Road' }],
    'this scene starts at 4pm': details('The Crossing', { date: '1926-10-22 16:00' }),
    'date on Remarks shd be the 27th, same time': details('Remarks', { date: '1926-10-27 13:30' }),
    'push the start back to 2.15pm': details('The Crossing', { date: '1926-10-22 14:15' }),
    'Davy’s birthday is 12 March': details('Davy Roake', { born: '1898-03-12' }),
    'make Davy two years older': details('Davy Roake', { age: 30 }),
    'Ediths occupation is blank, put seamstress': details('Edith Quayle', { occupation: 'seamstress' }),
    'clear Tull’s occupation': details('Amos Tull', { occupation: '' }),
    'bump chapter 3s word target to 2k': details('Chapter 3: Slack Water', { targetWords: 2_000 }),
    'pov for this scene: the sergeant (leave the prose)': details('The Crossing', { viewpoint: 'Amos Tull' }),
    'this whole scene is dead weight. delete it': ['trash_note', { note: 'The Crossing' }],
    'it reads better from here. Put Remarks in the trash': ['trash_note', { note: 'Remarks' }],
    'in the heading, Crossing -> Causeway': ['update_note', { note: 'The Crossing', title: 'The Causeway' }],
    'Mud and Weed is a better title for this': [
      'update_note',
      { note: 'The Crossing', title: 'Mud and Weed' },
    ],
    'the next scene should go by "Sea Fret"': [
      'update_note',
      { note: 'Seventeen Feet Two', title: 'Sea Fret' },
    ],
    'new last para -> The drum ticked on.': [
      'write_text',
      { note: 'The Crossing', text: 'The drum ticked on.' },
    ],
    'an ending: "Nobody came." Separate paragraph, at the bottom please.': [
      'write_text',
      { note: 'The Crossing', text: 'Nobody came.' },
    ],
    'Easter to Whitsun everywhere it appears': [
      'replace_all',
      { find: 'Easter', replace: 'Whitsun', match_case: true },
    ],
    'hesters boss is the Chief, not the Director. whole book': [
      'replace_all',
      { find: 'Director', replace: 'Chief', match_case: true },
    ],
    'Send Gedge instead: swap out Lorne wherever it occurs': [
      'replace_all',
      { find: 'Lorne', replace: 'Gedge', match_case: true },
    ],
    'Jasper > Gedge, all chapters': ['replace_all', { find: 'Jasper', replace: 'Gedge', match_case: true }],
    'Tulls question hangs. add the paragraph "She told him."': [
      'write_text',
      { note: 'The Crossing', text: 'She told him.' },
    ],
    'Put Davy and Harbord down as enemies.': [
      'set_relationship',
      { note: 'Davy Roake', other: 'Lucian Harbord', label: 'enemies' },
    ],
    'tag this opening': ['update_note', { note: 'The Crossing', tags: ['opening'] }],
    'Davy also goes by Eels, add it': [
      'update_note',
      { note: 'Davy Roake', aliases: ['Davy', 'Roake', 'Eels'] },
    ],
    'could the inquest scene be called Sworn Words instead?': [
      'update_note',
      { note: 'The Inquest', title: 'Sworn Words' },
    ],
    'new char Nora Pell, a net mender': [
      'create_note',
      { kind: 'character', title: 'Nora Pell', text: 'A net mender.' },
    ],
    'bin the smugglers thing': ['trash_note', { note: 'Old idea: smugglers' }],
    'stick this on tulls note: He cannot swim.': [
      'write_text',
      { text: 'He cannot swim.', note: 'Amos Tull' },
    ],
    'dont like marram, use Saltby everywhere': [
      'replace_all',
      { find: 'Marram', replace: 'Saltby', match_case: true },
    ],
    'tulls nephew is davy btw': [
      'set_relationship',
      { note: 'Davy Roake', other: 'Amos Tull', label: 'nephew', reverse: 'aunt or uncle' },
    ],
    'The Drum happens on 25 Oct': details('The Drum', { date: '1926-10-25 15:00' }),
    'make Tull the pov of this scene': details('The Crossing', { viewpoint: 'Amos Tull' }),
    'the brass rule belongs to Edith now': details('The Brass Rule', { owner: 'Edith Quayle' }),
    'Hester joins the Board': details('Hester Lorne', {
      factions: '[[The Tidal Office]], [[The Sea Wall Board]]',
    }),
    'set Davy’s job to wall labourer': details('Davy Roake', { occupation: 'wall labourer' }),
    'retcon Skerrow because it sank': [
      'set_canon',
      { note: 'Skerrow', canon: 'retconned', reason: 'it sank' },
    ],
    'add a comment to The Drum saying too slow': ['comment', { note: 'The Drum', text: 'too slow' }],
    'flag the bit about the letters, trim it': [
      'comment',
      {
        note: 'The Crossing',
        quote: 'They had not been what most people would call letters.',
        text: 'trim it',
      },
    ],
    'Harbord -> Harcourt everywhere': [
      'replace_all',
      { find: 'Harbord', replace: 'Harcourt', match_case: true },
    ],
    'split this where the policeman comes bicycling, call the rest The Sergeant': [
      'move_text',
      {
        note: 'The Crossing',
        first: 'She was halfway over when a policeman came bicycling out to meet her.',
        new_note: 'The Sergeant',
      },
    ],
    'split this at "She was halfway over", new scene The Sergeant': [
      'move_text',
      {
        note: 'The Crossing',
        first: 'She was halfway over when a policeman came bicycling out to meet her.',
        new_note: 'The Sergeant',
      },
    ],
    'move the paragraph beginning "She was halfway" to the start of The Drum': [
      'move_text',
      {
        note: 'The Crossing',
        first: 'She was halfway over when a policeman came bicycling out to meet her.',
        last: 'She was halfway over when a policeman came bicycling out to meet her.',
        to: 'The Drum',
        where: 'start',
      },
    ],
    'rename the last scene to A Walk in the rain': [
      'update_note',
      { note: 'Remarks', title: 'A Walk in the rain' },
    ],
    'move this to the end of chapter 2': [
      'move_note',
      { note: 'The Crossing', parent: 'Chapter 2: The Flood' },
    ],
    'create a scene before The Drum called Ebb': [
      'create_note',
      { kind: 'scene', title: 'Ebb', after: 'What Edith Knew' },
    ],
    'set the time of The Drum to 9pm': details('The Drum', { date: '1926-10-24 21:00' }),
    'remove the alias Roake from Davy': ['update_note', { note: 'Davy Roake', aliases: ['Davy'] }],
    'add to the synopsis: It rains.': [
      'update_note',
      {
        note: 'The Crossing',
        synopsis: `${reading.story.note(sample.ids['The Crossing']).synopsis} It rains.`,
      },
    ],
    'add this to the top of The Drum: It rained.': [
      'write_text',
      { note: 'The Drum', text: 'It rained.', where: 'start' },
    ],
    'add to Davy’s note that he is afraid of water': [
      'write_text',
      { note: 'Davy Roake', text: 'He is afraid of water.' },
    ],
    'change every "Tull" in this scene to "Budd"': [
      'replace_all',
      { within: 'The Crossing', find: 'Tull', replace: 'Budd', match_case: true },
    ],
    'Tull tells Davy that Quayle was blind in Remarks': [
      'set_knowledge',
      { character: 'Davy Roake', secret: 'Quayle was blind', scene: 'Remarks' },
    ],
    'move The Drum before What Edith Knew': ['move_note', { note: 'The Drum', before: 'What Edith Knew' }],
    'make Hester Edith’s mentor': [
      'set_relationship',
      { note: 'Hester Lorne', other: 'Edith Quayle', label: 'mentor', reverse: 'pupil' },
    ],
    'Davy learns of the blindness in Remarks': [
      'set_knowledge',
      { character: 'Davy Roake', secret: 'Quayle was blind', scene: 'Remarks' },
    ],
    'add an event called The trial, 3 to 5 January 1927': [
      'set_event',
      { title: 'The trial', start: '3 January 1927', end: '5 January 1927' },
    ],
    'the wall thread ends in The Inquest': [
      'set_thread',
      { name: 'The north wall', resolved_in: 'The Inquest' },
    ],
    'the tablet pays off in Remarks': [
      'set_setup',
      { name: 'The tablet on the new wall', paid_in: 'Remarks' },
    ],
    'November number ships chapter 5': [
      'set_release',
      { title: 'November number', ships: 'Chapter 5: High Water' },
    ],
    'draw an arrow from the brass rule to Harbord': [
      'set_canvas',
      { canvas: 'The clues', card: 'The Brass Rule', arrow_to: 'Lucian Harbord' },
    ],
  }
  for (const [message, expected] of Object.entries(cases)) {
    const [{ tool, fixed }, other] = Object.values((await sampleGuide(message)).changes)
    t.deepEqual([tool, plain(fixed), other], [...expected, undefined], message)
    t.equal((await (await sample.run('suggest')).call(tool, fixed)).error, undefined)
  }
})

test('words that only resemble a record’s are not taken for one', async (t) => {
  for (const message of [
    'Tull and Hester argue',
    'add a line where Davy finds out Quayle was blind',
    'Quayle died at midnight, not eleven',
    'rewrite the opening from Tull’s point of view',
    'change "thread" to "canon"',
    'delete Tull’s bicycle',
    'change cannon to canon',
    'set the table for 300',
    'In The Drum, Tull should say the verdict is final',
    'Tull should notice the price tag on the coat in the shop window',
    'the war happens in 1914',
    'Davy’s father was born in 1860',
  ]) {
    const { changes } = await sampleGuide(message)
    t.deepEqual([changes.record, changes.trash?.tool === 'trash_note'], [undefined, false], message)
  }
})

test('an English cue in another language’s request settles nothing', async (t) => {
  t.equal((await sampleGuide('Hat Tull einen Tag frei')).certain, undefined)
})

test('a question has no form, whatever change it speaks of', async (t) => {
  for (const message of [
    'Edith is 30?',
    'is The Drum canon',
    'would you say The Drum is final?',
    'will Davy learn Quayle was blind in Remarks',
    'can you give me a synopsis of "The Drum"',
    'describe Tull',
    'I renamed The Drum to Ebb',
    'Ist The Drum canon',
    'quien es Tull',
    'Tull是谁',
    'should I split this scene',
    'don’t retcon Skerrow',
    'ok, who owns the log',
    'the lamp gets paid off where',
    'no need to rename this to The Wet Road',
    'leave Edith’s age at 34',
    'just checking, Davy finds out Quayle was blind in Remarks',
    'could Harbord really have been there by eight?',
    'could Harbord be the killer?',
    'could Hester be Edith’s mother',
    'would you trust the sergeant?',
    'what about the daughter?',
  ])
    t.deepEqual((await sampleGuide(message)).changes, {}, message)
})

test('the records and the continuity check answer for themselves, within the horizon', async (t) => {
  const answer = async (...given) => {
    const { questions, otherwise } = await sampleGuide(...given)
    return questions?.[0].prompt ?? otherwise
  }
  t.deepEqual((await answer('who knows about the blindness by Gannet Corner')).match(/(?<=- \[\[)\w+/g), [
    'Edith',
    'Hester',
  ])
  t.deepEqual((await answer('what setups haven’t I paid off')).match(/“.*”/g), [
    '“The tablet on the new wall”',
  ])
  t.match(await answer('any contradictions about Edith?'), /said to be 34/)
  t.match(await answer('Continuity check, please: which vegetable does Tull grow?'), /cabbages/)
  t.match(await answer('Any contradictions in the book, and how bad are they?'), /continuity check/)
  t.match(await answer('when was the gale'), /\(Records\) 21 October 1926 19:00/)
  const on = await readingFor(reading, reading.story.releases[0].id)
  t.doesNotMatch(await answer('who knows what?', { on }), /blind|true hour/)
})

test('a passage is found by other words than its own', async (t) => {
  const cases = {
    'wich vegetable does the sergeant grow': /cabbages/,
    'whats the population of skerrow': /Sixty-one/,
    'colour of harbords car': /blue/,
    'when was davy born': /29 January 1898/,
  }
  for (const [message, answer] of Object.entries(cases)) {
    const [{ sources }] = (await sampleGuide(message, { mode: 'ask' })).questions
    t.match(sources.map(({ text }) => text).join(' '), answer, message)
  }
})

test('further passages are ready in case the first hold no answer, and none comes twice', async (t) => {
  const { questions } = await sampleGuide('which month was the row between roake and quayle', { mode: 'ask' })
  const texts = questions.flatMap(({ sources }) => sources.map(({ text }) => text))
  t.equal(questions.length, 3)
  t.match(texts.join(' '), /In August/)
  t.deepEqual(
    texts.filter((text, at) => texts.some((other, place) => place !== at && other.includes(text))),
    [],
  )
})

test('the server’s own reading of an edit is one that it accepts', async (t) => {
  const cases = {
    'she’s been at the office twenty years': /^For twenty years/,
    'the train shoud be at ten past five': /ten past five,/,
    'the black umbrella should be orange': /her orange umbrella in the other/,
    'two waistcoat buttons, not coat': /two waistcoat buttons/,
    'swap the birds that come early for ducks': /^Ducks early/,
    'use “constable” where I have “newspaper”': /you’re the constable,/,
    'change came bicycling out to meet her to rode out to stop her': /policeman rode out to stop her\./,
    'remove the last sentence': /^$/,
    'change "She noticed the tense" to "She heard it."': /^She heard it\.$/,
    'change "noticed the tense." to "heard it"': /^She heard it\.$/,
    'remove the comma after "wide"': /a wide slow, grey man/,
    'change the second "umbrella" to "hat"': /green hat\.$/,
    'change the last line to "Nobody came."': /^Nobody came\.$/,
    'add a sentence after "She noticed the tense.": It hurt.': /tense\. It hurt\.$/,
    'train should be at half past four': /at half past four,/,
    'cut the word slow': /a wide, grey man/,
    'put "old" before handlebars': /on his old handlebars/,
    'lose the sentence about her trade': /^She noticed the tense\.$/,
  }
  for (const [message, expected] of Object.entries(cases)) {
    const { tool, fixed: spelt, guess: fixed = spelt } = (await sampleGuide(message)).changes.edit
    t.match(fixed.replace ?? 'left to the model', expected, message)
    const own = await book(server, { owner: b.owner, seed: [['The Crossing', 'scene', fixed.find]] })
    t.equal(
      (await (await own.run('auto', { openNote: own.ids['The Crossing'] })).call(tool, fixed)).error,
      undefined,
    )
  }
})

test('the server makes no edit of its own where the place is in doubt, or new writing is wanted', async (t) => {
  for (const message of [
    'give the coat three pockets',
    'the cop has a bike from Leeds, change it pls',
    'somewhere in here i want "She lowered her lantern." said',
    'lose the bicycle',
    'change "zzz" to "black"',
    'change "Quayle’s" to "his"',
    'change four or five thousand to six thousand',
    'delete "If you’re the newspaper"',
    'link "causeway" to The Wade',
    'replace the last line with a better one',
    'change Tull’s first speech to something friendlier',
    'turn the paragraph about the letters into dialogue',
    'remove the policeman and smooth over the gaps',
    'her time at the office is three years too long',
  ])
    t.equal(ownEdit(await sampleGuide(message)).replace, undefined, message)
})

test('only an edit that the request spells out is made without the model', async (t) => {
  const formOf = async (message) => (await sampleGuide(message)).changes.edit
  t.deepEqual((await formOf('"came bicycling" -> "came riding"')).schema.properties, {})
  t.deepEqual((await formOf('the black umbrella should be orange')).schema.required, ['find', 'replace'])
})

test('the model is shown a sentence for each rare word of an edit, from the note that is meant', async (t) => {
  const cases = {
    'in quayles remarks its swans that are early': ['The Crossing', /Geese early/],
    'on Tulls character sheet it says cabbages, leeks are likelier': ['Amos Tull', /grows cabbages/],
    'back in the supper scene the y sweeps like a skater. dancer pls': [
      'A Gentleman from the Board',
      /skater/,
    ],
  }
  for (const [message, [note, words]] of Object.entries(cases)) {
    const { passages } = (await sampleGuide(message)).changes.edit
    t.equal(passages.find(({ text }) => words.test(text))?.arguments.note, note, message)
  }
})

test('a name for something in the story cannot be sorted into a rename', async (t) => {
  for (const message of [
    'new name for the bicycle in the last line: Strood',
    'what she holds up: call it a gamp',
  ])
    t.deepEqual(
      Object.values((await sampleGuide(message)).changes).filter(({ tool }) => tool === 'update_note'),
      [],
      message,
    )
})

test('a request that asks for no more of the story cannot be sorted into a draft', async (t) => {
  t.equal((await sampleGuide('last line, evening post')).changes.add.draft, undefined)
  t.equal((await sampleGuide('last line: evening post', { open: 'Remarks' })).changes.add.tool, 'edit_text')
  t.deepEqual((await sampleGuide('add Dr. Pym to the cast')).changes.add.schema.properties.kind.enum, [
    'character',
  ])
  t.equal((await sampleGuide('one more beat where she hesitates')).changes.add.tool, 'write_text')
})

test('a request that would be done in part, or to the wrong thing, is told why nothing was changed', async (t) => {
  const cases = {
    'change "black" to "green" and "nine" to "ten"': /one at a time/,
    'mark The Drum and The Inquest as final': /one at a time/,
    'change "umbrella" to "hat"': /2 times/,
    'change Tull to Budd everywhere except in The Drum': /cannot leave a part out/,
    'make "umbrella" italic': /cannot format/,
    'trash the scene after The Drum': /which note/,
    'delete everything after "When did it happen?"': /Select the text/,
    'add a paragraph after the first one: Nobody came.': /start or end/,
  }
  for (const [message, expected] of Object.entries(cases)) {
    const { certain = 'add', changes } = await sampleGuide(message)
    t.match(changes[certain], expected, message)
  }
  t.match((await sampleGuide('rename Davy’s boat to Gull')).changes.rename, /which note/)
})

test('an edit of a selection or a paragraph keeps the links and italics round it', async (t) => {
  const seed = [
    ['Quay', 'scene', 'Dawn came.'],
    ['Tom', 'character', ''],
  ]
  const own = await book(server, { owner: b.owner, seed })
  const text = '[[Tom]] rowed a _very_ old green boat.\n\nNobody saw.'
  await (await own.run('auto', { tour: false })).call('write_text', { note: 'Quay', text })
  for (const [message, selection] of [
    ['replace with red skiff', 'green boat'],
    ['delete this', 'old'],
    ['delete the first paragraph'],
  ]) {
    const run = await own.run('auto', { tour: false, message, selection, openNote: own.ids.Quay })
    const on = await own.read()
    const request = { message, selection, mode: 'auto', mentions: [], openNote: own.ids.Quay }
    const { tool, fixed } = (await makeGuide(on, new Marker(on, 'run'), request)).changes.edit
    await run.call(tool, fixed)
  }
  t.equal(await own.text(own.ids.Quay), 'Tom rowed a *very* red skiff.\n\nNobody saw.')
  const blocks = await (await own.read()).blocks(own.ids.Quay, 'settled')
  t.deepEqual([blocks.length, JSON.stringify(blocks).includes(own.ids.Tom)], [2, true])
})

test('a request that the wording would misread is given no settled change', async (t) => {
  for (const message of [
    'create a character like Tull',
    'Davy and Tull are fishermen',
    'Hester knows that Edith knows Quayle was blind',
    'mark The Drum as final if it is revised',
    'add Davy to this scene',
    'In the final chapter the coroner is called Finch. He is Lennox now.',
    'i don’t need a note called Eels',
    'cant have a scene named the same as the road. call it only Out of the Fog',
    'the quarrel in the Herons isnt on my timeline. it was Aug 14th 1926',
    'Tull’s inn needs a new synopsis: It is damp.',
    'end the previous chapter with: Nobody came.',
  ]) {
    const forms = Object.values((await sampleGuide(message)).changes)
    const isSettled = ({ tool, schema, draft }) =>
      tool && !draft && Object.keys(schema.properties).length === 0
    t.deepEqual(forms.filter(isSettled), [], message)
  }
})

test('a new chapter is one wherever the request gives its length', async (t) => {
  for (const message of [
    'draft a fresh 2,500 word chapter: Tull retires',
    'write a long new 2.5k-word chapter about Tull',
    'next chapter pls (~2.5k): Tull retires',
    'I should like a further chapter of 2500ish words, in which Tull retires.',
  ]) {
    const { tool, fixed, draft } = (await sampleGuide(message)).changes.add
    t.deepEqual([tool, fixed.kind, draft.words], ['create_note', 'chapter', 2_500], message)
  }
})

test('a report of the writer’s own work is no order to draft', async (t) => {
  t.equal((await sampleGuide('I wrote another chapter today, 2000 words')).certain, undefined)
})

test('a word as long as a message is not respelt', async (t) => {
  t.equal((await sampleGuide(`what is ${'x'.repeat(7_000)}`)).questions, undefined)
})

test('any request gets a guide, and an edit of the server’s brings in only the request’s words', async (t) => {
  const words =
    `change make to not instead of the a " “ ” : , . ? -> § ( * \\ cut add before rename called everywhere tag alias
    black green umbrella nine train Tull Edith's The Drum thread 3 May 1926 should be é 雨 __proto__`.split(
      /\s+/,
    )
  const request = fc
    .array(fc.constantFrom(...words), { minLength: 1, maxLength: 9 })
    .map((all) => all.join(' '))
  const wordsOf = (text) => text.toLowerCase().match(/\p{L}+/gu) ?? []
  await fc.assert(
    fc.asyncProperty(request, async (message) => {
      const { find = '', replace = '' } = ownEdit(await sampleGuide(message))
      return wordsOf(replace).every((word) => wordsOf(`${find} ${message} a an`).includes(word))
    }),
    { seed: 11, numRuns: 150 },
  )
  t.pass()
})

test('a step that is run again does not write again what it has written', async (t) => {
  const step = { background: '', written: [sample.ids.Remarks] }
  t.match((await sampleGuide('Add a paragraph to Remarks about geese.', { step })).changes.add, /already/)
})

test('a job’s step gives several orders, and a long chapter is saved in parts within 8,192 tokens', async (t) => {
  let word = 0
  const prompts = []
  const model = {
    name: 'weak',
    describe: async () => ({ contextTokens: 8_192 }),
    async reply({ instructions, messages, schema, maxTokens }) {
      prompts.push({
        text: messages.at(-1).text,
        tokens: estimateTokens(instructions + messages.map(({ text }) => text).join('')) + maxTokens,
      })
      const sentence = () => `W${Array.from({ length: 10 }, () => word++).join(' w')}.`
      const text = schema
        ? JSON.stringify({ parts: ['They land.', 'They quarrel.'] })
        : Array.from({ length: 30 }, sentence).join(' ')
      return { text, calls: [] }
    },
  }
  const own = await book(server, { owner: b.owner })
  const { models } = server.services
  const choice = {
    provider: 'compatible',
    model: 'weak',
    source: 'instance',
    calledBy: 'server',
    guided: true,
  }
  const jobs = jobsOf(own)
  const job = await jobs.plan('auto', [
    'Write chapter 2, 3,000 words, in which Mara leaves. Make it sad. Then set Tom’s age to 41.',
  ])
  Object.assign(models, { choice: async () => choice, open: async () => ({ choice, model }) })
  t.teardown(() => ['choice', 'open'].forEach((name) => delete models[name]))
  await jobs.on(job.id, 'POST', '/start')
  await jobs.until(job.id, 'done')

  const { story } = await own.read()
  const chapter = story.all('note').find(({ title }) => title === 'Chapter 2')
  t.deepEqual([(await own.text(chapter.id)).split(/\s+/).length, story.note(own.ids.Tom).age], [3_000, 41])
  t.match(prompts[1].text, /No adverbs[^]*Weather[^]*Make it sad[^]*said Tom[^]*They land/)
  t.match(prompts[2].text, /w299\.[^]*They quarrel/)
  t.ok(prompts.every(({ tokens }) => tokens < 8_192))
})
