import { append, create, edit, everywhere, question, rename, trash, using } from './kinds.js'

const one = 'Chapter 1. Mr. Sherlock Holmes'
const four = 'Chapter 4. Sir Henry Baskerville'
const six = 'Chapter 6. Baskerville Hall'
const nine = 'Chapter 9. The Light upon the Moor [Second Report of Dr. Watson]'
const ten = 'Chapter 10. Extract from the Diary of Dr. Watson'
const eleven = 'Chapter 11. The Man on the Tor'
const thirteen = 'Chapter 13. Fixing the Nets'
const fifteen = 'Chapter 15. A Retrospection'

/** Chapters of real length. They run when the book is given. */
export const hound = [
  question('hound', 'What date is engraved on the silver band of the stick?', /1884/, '1884.', one),
  question('hound', 'what was the number of the cab', /2704/, '2704.'),
  question(
    'hound',
    'Which hotel is Sir Henry staying at in London?',
    /Northumberland/,
    'The Northumberland.',
    four,
  ),
  edit(
    'hound',
    one,
    'change the silver-plated coffee-pot to a silver-plated teapot',
    'silver-plated coffee-pot',
    'silver-plated teapot',
  ),
  edit(
    'hound',
    one,
    'Watson should stand on the carpet instead of the hearth-rug',
    'upon the hearth-rug',
    'upon the carpet',
  ),
  edit(
    'hound',
    four,
    'make the baronet about forty years of age',
    'about thirty years of age',
    'about forty years of age',
  ),
  rename('hound', one, 'Retitle chapter 6 "The House on the Moor"', six, 'The House on the Moor'),
  append(
    'hound',
    fifteen,
    'put "We never spoke of it again." at the end of this chapter',
    'We never spoke of it again.',
  ),
  create('hound', one, 'Make a location note called Grimpen Mire', 'Grimpen Mire', 'location'),
  trash('hound', fifteen, 'delete this chapter', fifteen),
  edit(
    'hound',
    four,
    'Sir Henrys suit is ruddy-tinted tweed, make it moss-green',
    'ruddy-tinted tweed',
    'moss-green tweed',
  ),
  edit(
    'hound',
    thirteen,
    'Any chance the photo of the couple was taken in Leeds?? change it pls',
    'taken in York',
    'taken in Leeds',
  ),
  edit(
    'hound',
    nine,
    'Next chapter along, the October 16th entry opens on a dull day. Bleak is the adjective I want there.',
    'A dull and foggy day',
    'A bleak and foggy day',
    ten,
  ),
  rename(
    'hound',
    nine,
    'heading is way too long. A Candle in the Rocks will do as the whole title',
    nine,
    'A Candle in the Rocks',
  ),
  {
    ...using(
      'replace',
      'Colonel Upwood’s surname has changed to Ashcombe; catch every mention',
      'replace_all',
      { find: 'Upwood', replace: 'Ashcombe' },
      everywhere('Upwood', 'Ashcombe'),
      thirteen,
    ),
    book: 'hound',
  },
  append(
    'hound',
    eleven,
    'after everything else here i want "I lowered the revolver." on a line of its own',
    'I lowered the revolver.',
  ),
]
