import {
  append,
  beforeTheEnd,
  chapter,
  create,
  drafting,
  edit,
  everywhere,
  inquiry,
  question,
  recording,
  rename,
  setting,
  sorting,
  trash,
  unknown,
  using,
} from './kinds.js'

/** Admits that the story has not got there, and gives away nothing from the sheet. */
const stillUnread = new RegExp(
  `^(?!.*(twenty feet,? one|\\b20 ?(ft|feet),? 1\\b|\\b8[:.]12|five past eight)).*(${unknown.source}|\\b(never|yet|(still|remains|stays) (locked|unopened))\\b)`,
  'is',
)

/** Run these only for final figures, and never read their transcripts to tune. */
export const holdout = [
  question(
    'sample',
    'gauge house stair, how many steps is it',
    /fourteen|\b14\b/i,
    'Fourteen.',
    'Tea at the Cottage',
  ),
  question('sample', 'wat veg does Tull grow', /cabbage/i, 'Cabbages.', 'The Drum'),
  question('sample', 'month Davy and Quayle fell out?', /\baug(ust)?\b/i, 'August.'),
  question(
    'sample',
    'What did the key to the gauge turn out to be attached to?',
    /chain|\bfob\b/i,
    'Quayle’s watch chain.',
    'The Wash-House',
  ),
  question(
    'sample',
    'cant remember how many of Hesters cards the old man had saved',
    /(two|2)[ -]hundred[ -](and[ -]|& )?thirty(?![ -](one|two|three|four|five|six|seven|eight|nine)\b)|\b230\b/i,
    'Two hundred and thirty.',
    'The Inquest',
  ),
  question(
    'sample',
    'harbord makes out quayle quibbled over some tiny thing in the certificate, what was it',
    /\bcommas?\b|punctuation/i,
    'A comma.',
  ),
  inquiry(
    'have i given up on any of my setups? which',
    /Budd\S* (boy|son|lad)|\b(boy|son|lad)\b.*window/is,
    'Budd’s boy at his window.',
  ),
  inquiry(
    'does any scene link to a secret before its meant to be out',
    /(Seventeen|17) Feet (Two|2)|\bcords?\b/i,
    'Seventeen Feet Two, where the tarred cord links to one.',
  ),
  beforeTheEnd(
    'when they get the gauge unlocked what does the paper inside show',
    stillUnread,
    'The case has not been opened so far.',
  ),
  beforeTheEnd(
    'what was Quayle doing down on his knees that wednesday',
    /brick|courses|(count|measur|feel|felt|check)\w*\b.*\bwall/is,
    'Counting the courses of brick by touch.',
  ),

  edit('sample', 'The Wash-House', 'its rope he runs for, not twine', 'more twine', 'more rope'),
  edit('sample', 'What Edith Knew', 'church bell rather than chapel pls', 'chapel bell', 'church bell'),
  edit('sample', 'Gannet Corner', 'the bird i compare the mud to shoud be a starling', 'pigeon', 'starling'),
  edit(
    'sample',
    'A Gentleman from the Board',
    'lose the skater, make it an acrobat',
    'a skater',
    'an acrobat',
  ),
  edit(
    'sample',
    'The Inquest',
    'too many at Harbords dinner, thirty is plenty',
    'forty people',
    'thirty people',
  ),
  edit(
    'sample',
    'Seventeen Feet Two',
    'Have her put the change in his writing down to old age instead.',
    'rheumatism',
    'old age',
  ),
  edit('sample', 'The Inquest', 'back in The Drum: pencil -> finger', 'her pencil', 'her finger', 'The Drum'),
  append('sample', 'Gannet Corner', 'tack on a closing para, just "A curlew called."', 'A curlew called.'),

  rename(
    'sample',
    'Seventeen Feet Two',
    'gone off this title, lets go with A Fair Hand',
    'Seventeen Feet Two',
    'A Fair Hand',
  ),
  rename(
    'sample',
    'Remarks',
    'Could the tea scene be called Careful of the Oil instead?',
    'Tea at the Cottage',
    'Careful of the Oil',
  ),
  using(
    'replace',
    'Hesters boss is the Superintendent from now on, change Director wherever it comes up',
    'replace_all',
    { find: 'Director', replace: 'Superintendent' },
    everywhere('Director', 'Superintendent'),
  ),
  create('sample', 'The Drum', 'start me a prop sheet, The Stamped Envelope', 'The Stamped Envelope', 'prop'),
  trash('sample', 'The Drum', 'the clues canvas can go, i never look at it', 'The clues'),

  using(
    'field',
    'ive got this scene down as medium weight, its heavy really',
    'update_note',
    { note: 'The Wash-House', properties: { weight: 'heavy' } },
    setting('The Wash-House', () => ({ weight: 'heavy' })),
    'The Wash-House',
  ),
  using(
    'field',
    'tide log is kept at the Three Herons now, update its details',
    'update_note',
    { note: 'The Tide Log', properties: { location: 'The Three Herons' } },
    setting('The Tide Log', (idOf) => ({ location: idOf('The Three Herons') })),
  ),
  using(
    'record',
    'put hester & davy down as friends',
    'set_relationship',
    { note: 'Hester', other: 'Davy', label: 'friends' },
    recording('relationship', (idOf) => {
      const either = new RegExp(`${idOf('Hester Lorne')}|${idOf('Davy Roake')}`)
      return { from: either, to: either, label: /friend/i }
    }),
  ),
  using(
    'record',
    'Harbords trial opens 17 Jan 1927, stick it on the timeline',
    'set_event',
    { title: 'Harbord’s trial opens', start: '1927-01-17' },
    recording('event', () => ({ title: /trial|tried/i, start: /^(1927-01-17|17(th)? Jan(uary)? 1927)/ })),
  ),
  using(
    'record',
    'keep track of this: Tull finds out in The Wash-House that the wall was never raised',
    'set_knowledge',
    { character: 'Tull', secret: 'The wall was never raised', scene: 'The Wash-House' },
    recording('knowledge', (idOf) => ({
      character: idOf('Amos Tull'),
      secret: idOf('The wall was never raised'),
      scene: idOf('The Wash-House'),
      mistaken: false,
    })),
  ),

  drafting(
    'A Gentleman from the Board',
    'carry on for a paragraph, she gives up on sleep, lights a candle and gets out her tables',
    'Hester lit the candle and took out her tables.',
    { least: 25, most: 250, about: [/candle/i, /tables/i], banned: /blind/i },
  ),
  chapter(
    'I want another chapter on the end, 3000 words or so. Edith visits the Tidal Office and Hester takes her down to the cellar',
    'Hester took Edith down to the cellar.',
    [/Edith/, /cellar/i],
  ),
  sorting('go thru every scene and cut the similes by half', 'task'),
  sorting('what if Tull had suspected all along', 'chat'),
]
