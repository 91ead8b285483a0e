/** The source of a pattern for a Roman numeral in lower case, up to 399. */
export const roman = '(?=[clxvi])c{0,3}(?:xc|xl|l?x{0,3})(?:ix|iv|v?i{0,3})(?<=[clxvi])'

export function romanValue(letters: string): number {
  const values = Array.from(letters, (letter) => [1, 5, 10, 50, 100]['ivxlc'.indexOf(letter)]!)
  return values.reduce((sum, value, at) => sum + (value < (values[at + 1] ?? 0) ? -value : value), 0)
}
