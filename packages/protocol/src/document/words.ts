export const ideographs = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー`

const counted = new RegExp(
  String.raw`[${ideographs}]|[\p{L}\p{N}](?:[a-zA-Z]+|[^\s—–―\-、。，${ideographs}]|-(?!-))*`,
  'gu',
)

/** Counts as a word processor does: each Chinese or Japanese character is a word. */
export const countWords = (text: string): number => text.match(counted)?.length ?? 0
