import { append, edit, everywhere, question, rename, using } from './kinds.js'

const one = 'Chapter 1. Mr. Sherlock Holmes'
const four = 'Chapter 4. Sir Henry Baskerville'
const six = 'Chapter 6. Baskerville Hall'
const ten = 'Chapter 10. Extract from the Diary of Dr. Watson'
const eleven = 'Chapter 11. The Man on the Tor'
const twelve = 'Chapter 12. Death on the Moor'
const thirteen = 'Chapter 13. Fixing the Nets'
const fourteen = 'Chapter 14. The Hound of the Baskervilles'
const fifteen = 'Chapter 15. A Retrospection'

const passage = (message, pattern, ideal, evidence, open) => ({
  ...question('hound', message, pattern, ideal, open),
  evidence,
})

/** Held out: do not read these or their transcripts, and do not tune on them. */
export const houndHoldout = [
  question('hound', 'whos the naturalist', /Stapleton/, 'Stapleton.', six),
  question('hound', 'name of the escaped convict?', /Selden/, 'Selden.'),
  question('hound', 'what paper were the words of the warning cut out of', /Times/, 'The Times.', four),
  edit(
    'hound',
    one,
    'Mortimers dog shd be a terrier, where Holmes finally names the breed',
    'curly-haired spaniel.”',
    'curly-haired terrier.”',
  ),
  edit(
    'hound',
    thirteen,
    'Lestrades a wiry bulldog off the train, make that stocky',
    'wiry bulldog',
    'stocky bulldog',
  ),
  rename('hound', fifteen, 'call this one Looking Back', fifteen, 'Looking Back'),

  passage(
    'that perfume holmes caught a whiff of on the anonymous letter, which was it',
    /jessamine|jasmine/i,
    'White jessamine.',
    'white jessamine',
    fifteen,
  ),
  passage(
    'Quick one: under what surname did the Stapletons run their school?',
    /Vandeleur/i,
    'Vandeleur.',
    'who at that time kept',
  ),
  passage(
    'jog my memory, how does laura lyons support herself',
    /typewrit|typist|typing/i,
    'By typewriting.',
    'typewriting business',
    twelve,
  ),
  passage(
    'holmes knew watson was inside the hut becuase of what',
    /cigarette|\bstub\b|Bradley/i,
    'His cigarette stub.',
    'stub of a cigarette',
    twelve,
  ),
  passage(
    'Before I go on I should like to know what substance made the dog glow.',
    /phosphor/i,
    'Phosphorus.',
    'Phosphorus',
    ten,
  ),
  passage(
    'look up who handed sir henrys old clothes on to the convict',
    /Barrymore|butler/i,
    'Barrymore.',
    'had passed it on',
  ),
  edit(
    'hound',
    eleven,
    'the bucket in the hut ought to hold milk',
    'half-full of water',
    'half-full of milk',
  ),
  edit(
    'hound',
    eleven,
    'Couldnt it be chess that kept Mortimer with the baronet so late?? swap it thx',
    'with him at cards',
    'with him at chess',
  ),
  edit(
    'hound',
    fourteen,
    'its whisky in lestrades flask, so alter that word',
    'brandy-flask',
    'whisky-flask',
  ),
  edit(
    'hound',
    twelve,
    'Turn over to the chapter that follows, where Holmes lights the portrait with his bedroom candle. Lamp is the noun I am after.',
    'bedroom candle',
    'bedroom lamp',
    thirteen,
  ),
  edit(
    'hound',
    twelve,
    'not keen on jaunty for how the naturalist walks, use brisk',
    'jaunty walk',
    'brisk walk',
  ),
  rename(
    'hound',
    ten,
    'such a mouthful up top. Rain and Secrets is all it needs to be called',
    ten,
    'Rain and Secrets',
  ),
  {
    ...using(
      'replace',
      'Lafter Hall’s been rechristened Corran Hall; let none slip through',
      'replace_all',
      { find: 'Lafter', replace: 'Corran' },
      everywhere('Lafter', 'Corran'),
      eleven,
    ),
    book: 'hound',
  },

  append(
    'hound',
    fourteen,
    'once all the rest is said there should come "The mire kept its counsel." standing by itself',
    'The mire kept its counsel.',
  ),
]
