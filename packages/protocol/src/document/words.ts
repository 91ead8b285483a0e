export const ideographs = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー`

/** The first form adds no words. It takes the commonest without Unicode's classes, which are four times slower. */
const counted = new RegExp(
  String.raw`[a-zA-Z]+[,.]? |[${ideographs}]|[\p{L}\p{N}](?:[a-zA-Z]+|[^\s—–―\-、。，${ideographs}]|-(?!-))*`,
  'gu',
)

/** Counts as a word processor does: each Chinese or Japanese character is a word. */
export const countWords = (text: string): number => text.match(counted)?.length ?? 0
