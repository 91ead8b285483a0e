import { append, edit, everywhere, question, rename, using } from './kinds.js'

const two = 'Chapter 2. The Curse of the Baskervilles'
const three = 'Chapter 3. The Problem'
const six = 'Chapter 6. Baskerville Hall'
const seven = 'Chapter 7. The Stapletons of Merripit House'
const eight = 'Chapter 8. First Report of Dr. Watson'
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
  question('hound', 'which london station is the heir arriving at', /Waterloo/i, 'Waterloo.', three),
  question('hound', 'town where laura lyons lives?', /Coombe\s+Trace?y/i, 'Coombe Tracey.'),
  question(
    'hound',
    'seldens known as the what murderer',
    /Notting[\s-]+Hill/i,
    'The Notting Hill murderer.',
    six,
  ),
  edit(
    'hound',
    eleven,
    'Lauras typewriter shd be a Hammond, where Watson first walks in on her',
    'Remington typewriter',
    'Hammond typewriter',
  ),
  edit(
    'hound',
    six,
    'theres a pair of cobs waiting at the station, make them bays',
    'pair of cobs',
    'pair of bays',
  ),
  rename('hound', twelve, 'name this one The Wrong Man', twelve, 'The Wrong Man'),

  passage(
    'that opera holmes wants to take watson to once its all over, which was it',
    /Huguenots/i,
    'Les Huguenots.',
    'I have a box for',
    fifteen,
  ),
  passage(
    'Small thing: what was Beryl’s surname before she married?',
    /Garc[ií]a/i,
    'Garcia.',
    'Beryl Garcia',
  ),
  passage(
    'its gone clean out of my head, what did the man franklands daughter married do for a living',
    /artist|painter|painted|painting/i,
    'He was an artist.',
    'married an artist',
    eleven,
  ),
  passage(
    'stapleton got his dog form which shop',
    /Ross\s+(and|&)\s+Mangles/i,
    'Ross and Mangles.',
    'Ross and Mangles',
    fourteen,
  ),
  passage(
    'I should be glad to be told what metal was once dug on the island where the hound was hidden.',
    /\btin\b/i,
    'Tin.',
    'old tin mine',
    twelve,
  ),
  passage(
    'find out what the stapletons old manservant is called',
    /Anthony|Antonio/i,
    'Anthony.',
    'whose name was Anthony',
  ),
  edit(
    'hound',
    eight,
    'the gate in the yew alley ought to be green',
    'white wooden gate',
    'green wooden gate',
  ),
  edit(
    'hound',
    eleven,
    'Wouldnt Frankland sooner invite Watson in for a glass of sherry?? fix pls',
    'glass of wine',
    'glass of sherry',
  ),
  edit(
    'hound',
    ten,
    'its a greatcoat watson wears for his walk in the rain, so correct that word',
    'put on my waterproof',
    'put on my greatcoat',
  ),
  edit(
    'hound',
    fourteen,
    'Go back to the chapter before this, where Holmes admires a painted lady in blue silk. Satin is the fabric I had in mind.',
    'blue silk',
    'blue satin',
    thirteen,
  ),
  edit(
    'hound',
    fifteen,
    'blazing feels stale for the fire at baker street, go with crackling',
    'blazing fire',
    'crackling fire',
  ),
  rename(
    'hound',
    seven,
    'that heading goes on forever. A Warning in Error and nothing else, please',
    seven,
    'A Warning in Error',
  ),
  {
    ...using(
      'replace',
      'Coombe Tracey’s going by Holne Tracey from now on; leave no stragglers',
      'replace_all',
      { find: 'Coombe', replace: 'Holne' },
      everywhere('Coombe', 'Holne'),
      ten,
    ),
    book: 'hound',
  },

  append(
    'hound',
    two,
    'below where it stops now there needs to be "Holmes did not stir." as its own little paragraph',
    'Holmes did not stir.',
  ),
]
