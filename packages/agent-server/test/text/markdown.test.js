import { editorJson, schema } from '@inkwarden/protocol/document'
import fc from 'fast-check'
import test from 'tape'
import { fromMarkdown, toMarkdown } from '#src/text/markdown.js'

const titles = { aaaaaaaa: 'Ada', bbbbbbbb: 'The [Old] Mill | east' }
const titleOf = (id) => titles[id]
const resolveLink = (title) => Object.keys(titles).find((id) => titles[id] === title)

const text = (words, ...marks) => ({
  type: 'text',
  text: words,
  ...(marks.length > 0 && { marks: marks.map((mark) => (mark.type ? mark : { type: mark })) }),
})
const block = (content, style = 'body', indent = 0) => ({
  type: 'paragraph',
  attrs: { style, indent },
  content,
})
const wordsOf = (each) => each.content?.map((inline) => inline.text ?? '\n').join('') ?? '⁂'
const read = (markdown) =>
  fromMarkdown(markdown, { resolveLink }).map((each) => `${each.attrs?.style ?? 'break'}: ${wordsOf(each)}`)

test('every mark and block style is read and written', (t) => {
  const markdown = [
    '# One',
    '## Two',
    '### Three',
    '**b** *i* <u>u</u> ~~s~~ ==h== [web](https://example.com/a) [[Ada]] [[Ada|she]][^1]\\\nnext',
    '* * *',
    '> said\n>\n> > inner',
    '- one\n  1. first\n  2. second\n- two',
    '[^1]: A *short* note.',
  ].join('\n\n')
  const ada = { type: 'noteLink', attrs: { note: 'aaaaaaaa' } }
  const marked = [
    text('b', 'bold'),
    text('i', 'italic'),
    text('u', 'underline'),
    text('s', 'strike'),
    text('h', 'highlight'),
    text('web', { type: 'link', attrs: { href: 'https://example.com/a' } }),
    text('Ada', ada),
  ].flatMap((each) => [each, text(' ')])
  const footnote = { type: 'footnote', attrs: { text: 'A *short* note.' } }
  const blocks = [
    block([text('One')], 'heading1'),
    block([text('Two')], 'heading2'),
    block([text('Three')], 'heading3'),
    block([...marked, text('she', ada), footnote, { type: 'hardBreak' }, text('next')]),
    { type: 'sceneBreak' },
    block([text('said')], 'quote'),
    block([text('inner')], 'quote', 1),
    block([text('one')], 'bullet'),
    block([text('first')], 'number', 1),
    block([text('second')], 'number', 1),
    block([text('two')], 'bullet'),
  ]
  t.deepEqual(fromMarkdown(markdown, { resolveLink }), blocks)
  t.equal(toMarkdown(blocks, { titleOf }), markdown)
  t.end()
})

test('what the schema cannot hold stays as it was written', (t) => {
  for (const same of [
    '<script>alert(1)</script> and <b>bold</b> and a lone <u>',
    '[click](javascript:alert(1)) [file](file:///notes) [near](other.md)',
    '![a map](https://example.com/map.png "The coast") ![local](map.png)',
    '| Name | Age |\n|---|---|\n| Ada | 36 | extra |',
    '[[Nobody|a stranger]] and [[Nothing]]',
    "`Who are you?' said the cat. `Nobody.'",
    '[Aside]: Nothing',
    '[^9]: A footnote that nothing refers to.',
    '1889. That year it rained.',
    'Five * three, and a note*',
    '*',
    '12.',
    '— Bonjour, dit-elle.',
    '~~~ Later ~~~',
  ]) {
    t.deepEqual(read(same), [`body: ${same}`], same)
  }
  t.deepEqual(read('```js\nlet a\nlet b\n\n# c\n```'), ['body: let a\nlet b', 'body: # c'])
  t.deepEqual(read('[a](https://example.com "its title")'), ['body: a (its title)'])
  t.ok(read(`${'> '.repeat(500)}deep`)[0].endsWith('deep'), 'however deeply it is nested')
  t.end()
})

test('prose that looks like Markdown stays prose', (t) => {
  t.deepEqual(read('    She *ran*.\n\n\tHe walked.'), ['body: She ran.', 'body: He walked.'])
  t.deepEqual(read('- Où vas-tu ?\n- Au port.'), ['body: - Où vas-tu ?', 'body: - Au port.'])
  t.deepEqual(read('- Keep it short.\n- Use names.'), ['bullet: Keep it short.', 'bullet: Use names.'])
  t.deepEqual(read('She shut the door.\n---\nMorning.'), [
    'body: She shut the door.',
    'break: ⁂',
    'body: Morning.',
  ])
  t.deepEqual(read('Morning\n---\n\n#'), ['heading2: Morning', 'break: ⁂'])
  t.end()
})

test('a single newline is a wrap, a line of verse or a paragraph, by the habit of the text', (t) => {
  t.deepEqual(read('The ferry left at six and nobody on the quay but\nAda saw it go.'), [
    'body: The ferry left at six and nobody on the quay but Ada saw it go.',
  ])
  t.deepEqual(read('“Who is it?”\n“Only me.”'), ['body: “Who is it?”', 'body: “Only me.”'])
  t.deepEqual(read('Salt on the sill,\nWind on the hill'), ['body: Salt on the sill,\nWind on the hill'])
  t.deepEqual(read('那天晚上下着大雨，她一个人走到码头去等最后一\n班船。'), [
    'body: 那天晚上下着大雨，她一个人走到码头去等最后一班船。',
  ])
  t.end()
})

test('emphasis works in a script with no spaces', (t) => {
  t.deepEqual(fromMarkdown('他说**「不」**然后走了'), [
    block([text('他说'), text('「不」', 'bold'), text('然后走了')]),
  ])
  t.end()
})

test('a model reads the words unescaped, with footnotes in place', (t) => {
  const blocks = [
    block([text('1889. a_b * [c] '), text('so ', 'italic'), { type: 'footnote', attrs: { text: 'See.' } }]),
  ]
  t.equal(toMarkdown(blocks, { forModel: true }), '1889. a_b * [c] *so* ^[See.]')
  t.deepEqual(fromMarkdown('a^[See *this*.]')[0].content[1], {
    type: 'footnote',
    attrs: { text: 'See *this*.' },
  })
  t.end()
})

test('only web and mail addresses are written as links', (t) => {
  t.equal(toMarkdown([block([text('go', { type: 'link', attrs: { href: 'javascript:x' } })])]), 'go')
  t.end()
})

const fragments = [
  ...'*_`~=[]()<>\\&#!^|-+.:;"“”?1 a字「。😀',
  ...[
    'word',
    ' ',
    ' ',
    '**',
    '~~',
    '==',
    '[[Ada]]',
    '<u>',
    '</u>',
    '&amp;',
    '1. ',
    '[^1]',
    '](http://a)',
    '---',
  ],
]
const someMarks = fc.subarray([
  { type: 'link', attrs: { href: 'https://example.com/a_(b)?c=1&amp;d' } },
  { type: 'noteLink', attrs: { note: 'bbbbbbbb' } },
  ...['bold', 'italic', 'underline', 'strike', 'highlight'].map((type) => ({ type })),
])
const someText = fc
  .tuple(
    fc.array(fc.constantFrom(...fragments), { minLength: 1, maxLength: 4 }),
    fc.oneof(fc.constant([]), someMarks),
  )
  .map(([parts, marks]) =>
    text(parts.join(''), ...marks.filter((mark, at) => !(at === 1 && marks[0].attrs && mark.attrs))),
  )
const someInline = fc.oneof(
  { weight: 8, arbitrary: someText },
  fc.constant({ type: 'hardBreak' }),
  fc.constant({ type: 'footnote', attrs: { text: 'A *short* note.' } }),
)
const someBlock = fc.oneof(
  {
    weight: 8,
    arbitrary: fc
      .tuple(
        fc.array(someInline, { maxLength: 6 }),
        fc.constantFrom('body', 'body', 'heading1', 'heading3', 'quote', 'bullet', 'number'),
      )
      .map(([content, style]) =>
        block(
          style.startsWith('heading') ? content.filter(({ type }) => type !== 'hardBreak') : content,
          style,
        ),
      ),
  },
  fc.constant({ type: 'sceneBreak' }),
)

/** Each character with its marks. Markdown cannot mark a space at an edge, or keep one at the end of a line. */
function meaning(blocks) {
  const spell = ({ type, text: words, marks = [], attrs }) => {
    if (type !== 'text') return type === 'hardBreak' ? '\n' : JSON.stringify(attrs)
    return words.replace(/\S/gu, (character) => character + JSON.stringify(marks))
  }
  return blocks
    .map((each) => [
      each.attrs?.style,
      (each.content?.map(spell).join('') ?? '⁂').replace(/ *\n */g, '\n').trim(),
    ])
    .filter(([, spelled]) => spelled)
}

test('any blocks come back from Markdown with the same words and marks', (t) => {
  const property = fc.property(fc.array(someBlock, { maxLength: 4 }), (blocks) => {
    const markdown = toMarkdown(blocks, { titleOf })
    const back = fromMarkdown(markdown, { resolveLink })
    for (const each of back) schema.nodeFromJSON(editorJson(each)).check()
    if (JSON.stringify(meaning(back)) !== JSON.stringify(meaning(blocks))) throw new Error(markdown)
  })
  t.doesNotThrow(() => fc.assert(property, { seed: 1, numRuns: 1500 }))
  t.end()
})

test('any Markdown keeps its words, in valid blocks', (t) => {
  const glue = fc.constantFrom(
    ...fragments.filter((each) => !/[\p{L}`]/u.test(each)),
    '\n',
    '\n\n',
    '\n    ',
    '\n> ',
  )
  const property = fc.property(fc.array(fc.array(glue, { maxLength: 4 }), { maxLength: 8 }), (gaps) => {
    const markdown = gaps.map((gap, at) => `${gap.join('')}W${'x'.repeat(at)}Z`).join('')
    const blocks = fromMarkdown(markdown)
    for (const each of blocks) schema.nodeFromJSON(editorJson(each)).check()
    const found = (source) => String(source.match(/Wx*Z/g)?.sort())
    if (found(JSON.stringify(blocks)) !== found(markdown)) throw new Error(markdown)
  })
  t.doesNotThrow(() => fc.assert(property, { seed: 1, numRuns: 1500 }))
  t.end()
})
