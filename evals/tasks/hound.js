import { append, create, edit, question, rename, trash } from './kinds.js'

const one = 'Chapter 1. Mr. Sherlock Holmes'
const four = 'Chapter 4. Sir Henry Baskerville'
const six = 'Chapter 6. Baskerville Hall'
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
]
