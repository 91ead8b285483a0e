import test from 'tape'
import { spaceBetween } from '@inkwarden/protocol/document'

test('words that run on get a space only where the script and the punctuation want one', async (t) => {
  for (const joined of [
    'She left.| It rained.',
    'She said,| “Go.”',
    'She said, “|Go.”',
    '“Go.”| She went.',
    'She left|, and it rained.',
    'She left—|and it rained.',
    'She left|\ufffc',
    'She left\ufffc| early.',
    '|She left.',
    'She left. |It rained.',
    '그녀는| 떠났다',
    '她走了。|下雨了。',
    '𠮷|𠮷',
    'เธอ|ไป',
  ]) {
    const [left, right] = joined.split('|')
    t.equal(spaceBetween(left, right.trimStart()), right.startsWith(' '), joined)
  }
})
