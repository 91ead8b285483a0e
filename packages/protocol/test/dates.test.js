import assert from 'node:assert/strict'
import fc from 'fast-check'
import test from 'tape'
import { addDuration, ageAt, formatDate, readDate, readDuration } from '@inkwarden/protocol'
import { fuzzing } from '../../../test/support/fuzz.js'

function reading(text) {
  const time = readDate(text)
  return time && formatDate(time.start, time.precision)
}

test('dates are read as writers type them, to the precision given', (t) => {
  const spellings = {
    1889: ['1889', ' 1889 ', 'AD 1889', '1889 CE', '1889 14:30', '１８８９年'],
    'March 1889': ['1889-03', 'Mar 1889', 'March, 1889', '3/1889', '1889 March', '1889-03 14:30'],
    '3 March 1889': [
      ...['1889-03-03', '1889-3-3', '1889/03/03', '1889.03.03', '1889–03–03', '3/3/1889', '1889年3月3日'],
      ...['3 March 1889', '3rd Mar. 1889', 'March 3rd, 1889', 'MARCH 3,1889', '03-Mar-1889', '3 mars 1889'],
      ...[
        'Sunday, the 3rd of March, 1889.',
        '3. März 1889',
        '3 de marzo de 1889',
        '3\u00a0March 1889, evening',
      ],
    ],
    '3 March 1889, 21:00': [
      ...['1889-03-03 21:00', '1889-03-03T21:00:00', 'March 3rd, 1889, 9 pm', '3 March 1889 at 9.00 P.M.'],
      ...['9pm on 3 March 1889', '3 March 1889, 9 o’clock pm'],
    ],
    '3 March 1889, 00:05': ['1889-03-03 0:05', '3 March 1889 12:05 am'],
    '3 March 1889, 12:00': ['3 March 1889, noon', '3 March 1889 12 pm'],
    '4 March 1889, 00:00': ['1889-03-03 24:00'],
    '25 December 1889': ['25/12/1889', '12/25/1889', '25.12.1889', 'Dec 25 1889'],
    '29 February 2000': ['2000-02-29'],
    '24 August 79': ['79-08-24', '0079-08-24', '24 August 79', '24 August AD 79'],
    '15 March -43': ['-43-03-15', '−0043-03-15', '15 March 44 BC', 'March 15, 44 B.C.E.'],
    0: ['0', '1 BC'],
    '-9999': ['10,000 BC'],
  }
  for (const [meant, texts] of Object.entries(spellings))
    for (const text of texts) t.equal(reading(text), meant, text)
  t.end()
})

test('impossible, ambiguous and incomplete dates are not guessed at', (t) => {
  const unreadable = [
    ...['30 February 1889', '1900-02-29', '1889-13', '1889-00-10', '1889-03-00', '1889-90', '0 BC', '-44 BC'],
    ...['1889-03-03 24:01', '1889-03-03 10:60', '3 March 1889, 13 pm', '1889-03-03T21:00+01:00', '999999'],
    ...['3/4/1889', '03-04-1889', '3/4/89', 'March 3', '3 March', '3–5 March 1889', '9 pm', '18890303'],
    ...['', 'Tuesday', 'Spring 1889', 'the 1880s', 'three days later', '3 Smarch 1889', 'Day 3'],
  ]
  for (const text of unreadable) t.equal(readDate(text), undefined, `“${text}”`)
  t.end()
})

test('a date spans its whole year, month, day or minute, and reads back from how it is shown', (t) => {
  const minutes = (text) => readDate(text).end - readDate(text).start
  t.deepEqual(['1888', '1889-02', '1889-02-03', '1889-02-03 04:05'].map(minutes), [
    366 * 1440,
    28 * 1440,
    1440,
    1,
  ])
  t.equal(readDate('1 BC').end, readDate('AD 1').start)
  const nearYearZero = fc.integer({ min: -1.06e9, max: -1.01e9 })
  const precision = fc.constantFrom('year', 'month', 'day', 'minute')
  const property = fc.property(fc.oneof(fc.integer(), nearYearZero), precision, (minute, precision) => {
    const time = readDate(formatDate(minute, precision))
    return time.precision === precision && time.start <= minute && minute < time.end
  })
  fc.assert(property, fuzzing(500))
  t.end()
})

test('durations', (t) => {
  const lengths = {
    0: ['0 min'],
    15: ['a quarter of an hour', 'fifteen minutes'],
    30: ['half an hour', '30m', '.5 h', '½ hour'],
    45: ['45 minutes', 'Forty-five mins.'],
    90: ['1.5 hours', '1,5 h', '1½ hours', '1:30', '1h30', 'an hour and a half', '1 hour and 30 minutes'],
    150: ['2h 30m', '2h30m', 'two and a half hours', '2 hours, 30 minutes'],
    4320: ['3 days', 'three days'],
    20160: ['a fortnight', '2 weeks'],
    525960: ['a year', '12 months'],
  }
  for (const [minutes, texts] of Object.entries(lengths))
    for (const text of texts) t.equal(readDuration(text), Number(minutes), text)
  for (const text of ['', '90', '-2h', '2 moons', 'a while', '2-3 hours', '2h then some', '99999 years'])
    t.equal(readDuration(text), undefined, `“${text}”`)
  const after = (date, duration) => formatDate(addDuration(readDate(date).start, duration), 'minute')
  t.equal(after('1889-01-31 10:00', '1 month'), '28 February 1889, 10:00', 'months go by the calendar')
  t.equal(after('1888-02-01', '1 year 2 days'), '3 February 1889, 00:00')
  t.end()
})

test('an age is as exact as its dates', (t) => {
  const age = (born, at) => Object.values(ageAt(readDate(born), readDate(at)))
  t.deepEqual(age('1860-03-03', '1889-03-02'), [28, 28])
  t.deepEqual(age('1860-03-03', '1889-03-03 06:00'), [29, 29])
  t.deepEqual(age('1860', '1889-03-03'), [28, 29])
  t.deepEqual(age('23 September 63 BC', '19 August AD 14'), [75, 75])
  t.end()
})

const jumbleOf = (words) =>
  fc
    .array(
      fc.oneof(fc.constantFrom(...words.split(' ')), fc.nat(32).map(String), fc.nat(999_999).map(String)),
      {
        maxLength: 5,
      },
    )
    .chain((pieces) => fc.constantFrom(' ', '', '-', '/').map((joint) => pieces.join(joint)))

test('any text is no date, or a stretch of whole minutes that reads back as itself', (t) => {
  const jumble = jumbleOf(
    'March feb. août the of BC AD noon pm 24:00 9:30 T , . - 年 月 日 ２９ 1st 275760 0000 1,200',
  )
  let read = 0
  const property = fc.property(fc.oneof(jumble, jumble, fc.string({ unit: 'binary' })), (text) => {
    const time = readDate(text)
    if (!time) return
    read++
    assert.ok(Number.isSafeInteger(time.start) && Number.isSafeInteger(time.end) && time.start < time.end)
    assert.deepEqual(readDate(formatDate(time.start, time.precision)), time)
  })
  fc.assert(property, fuzzing(2_000))
  t.ok(read > 50)
  t.end()
})

test('any text is no duration, or whole minutes that lead forwards', (t) => {
  const jumble = jumbleOf('h m s days months years a an and half quarter of ½ twenty one , . : 1.5 2h 3d')
  const property = fc.property(
    fc.oneof(jumble, fc.string({ unit: 'binary' })),
    fc.integer(),
    (text, start) => {
      const [minutes = 0, end] = [readDuration(text), addDuration(start, text)]
      assert.ok(Number.isSafeInteger(minutes) && minutes >= 0 && Number.isSafeInteger(end))
      assert.equal(Math.sign(end - start), Math.sign(minutes))
    },
  )
  t.doesNotThrow(() => fc.assert(property, fuzzing(2_000)))
  t.end()
})
