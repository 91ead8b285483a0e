/** A GIF of one colour, `width` pixels wide and one high. Each width gives other bytes. */
export function picture(width) {
  const screen = [width, 0, 1, 0, 0x80, 0, 0]
  const colours = [47, 86, 115, 0, 0, 0]
  const onePixel = [0x2c, 0, 0, 0, 0, 1, 0, 1, 0, 0, 2, 2, 0x44, 1, 0]
  return Buffer.from([...Buffer.from('GIF89a'), ...screen, ...colours, ...onePixel, 0x3b])
}
