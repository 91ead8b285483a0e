/** A GIF of one colour, `width` pixels wide and one high. Each width gives other bytes. */
export function picture(width) {
  const screen = [width, 0, 1, 0, 0x80, 0, 0]
  const colours = [47, 86, 115, 0, 0, 0]
  const onePixel = [0x2c, 0, 0, 0, 0, 1, 0, 1, 0, 0, 2, 2, 0x44, 1, 0]
  return Buffer.from([...Buffer.from('GIF89a'), ...screen, ...colours, ...onePixel, 0x3b])
}

/** A WAV of silence, `samples` long at 8 kHz. */
export function sound(samples) {
  const file = Buffer.alloc(44 + samples, 128)
  file.write('RIFF\0\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x40\x1f\0\0\x01\0\x08\0data', 'latin1')
  file.writeUInt32LE(36 + samples, 4)
  file.writeUInt32LE(samples, 40)
  return file
}
