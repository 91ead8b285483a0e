import test from 'tape'
import { clipboard, keys, outline, paragraphs, place, prose, typeAfter } from '../../support/editor.js'
import { becomes, field, heading } from '../../support/room.js'
import { checkScreen } from '../../support/screen.js'
import { ada, desk, story } from './desk.js'

test('Markdown and shortcuts make styles, lists, breaks, links and footnotes', async (t) => {
  const note = await desk.note('', ada)
  await ada.getByText('Start writing').waitFor()
  await prose(ada).click()
  await keys(
    ada,
    '# Tides\nA **bold**, *low* ==sun==, 2 * 3 * 4, a_b_c, {Mod+u}under{Mod+u}.^[See Lloyd.]{Shift+Enter}Next\n' +
      '1. one\n{Tab}deep\n\ntwo\n\n- dot\n{Backspace}> Said\n\n---' +
      '1889. [Chart](https://example.com/a) [no](javascript:x)\n- {Backspace}Aye{Mod+Alt+f}Second\n!',
  )
  t.deepEqual(await outline(note, ada), [
    'heading1 Tides',
    'body A bold(bold), italic(low) highlight(sun), 2 * 3 * 4, a_b_c, underline(under).<footnote See Lloyd.><hardBreak>Next',
    'number one',
    'number> deep',
    'number two',
    'bullet dot',
    'quote Said',
    '***',
    'body 1889. link(Chart) [no](javascript:x)',
    'body - Aye<footnote Second>!',
  ])
  await field(ada, 'Footnote 1').fill('See *Lloyd’s List*.')
  t.match((await outline(note, ada))[1], /<footnote See \*Lloyd’s List\*\.>/)
  await checkScreen(t, ada, 'editor-styles', 'main')
})

test('a block’s id follows its words through splits, joins and pastes', async (t) => {
  const note = await desk.note('## First\n\nSecond half', ada)
  const [first, second] = (await note.blocks()).map(({ attrs }) => attrs.id)
  await place(ada, 'Second')
  await keys(ada, '\n')
  // Not by a key: just after focusing, ProseMirror takes a move to the very start for the browser's doing, and undoes it.
  await place(ada, '')
  await keys(ada, '\n{Mod+a}')
  const copied = await clipboard(ada, 'copy')
  await typeAfter(ada, ' half', '\n')
  await clipboard(ada, 'paste', copied)

  const once = ['body ', 'heading2 First', 'body Second', 'body  half']
  t.deepEqual(await outline(note, ada), [...once, ...once])
  const ids = (await note.blocks()).map(({ attrs }) => attrs.id)
  t.deepEqual([ids[1], ids[2]], [first, second])
  t.equal(new Set(ids.filter(Boolean)).size, 8, 'every block has an id of its own')

  await place(ada, 'Second')
  await keys(ada, '{Delete}')
  t.equal((await outline(note, ada))[2], 'body Second half')
  t.equal((await note.blocks())[2].attrs.id, second)
})

const pastes = {
  'a web page': [
    `<article><h2 id="x" style="color:red">Wrecks</h2><div>Loose <i>words</i><div>nested</div>after</div>
    <table><tr><th>Ship</th><td>Year</td></tr><tr><td><p>Ada</p>too</td><td>1889</td></tr></table>
    <blockquote><p>One</p><p>Two</p></blockquote><hr>
    <ol><li><p>Top</p><ul><li>Inner</li></ul></li><li>Last</li></ol><pre>a\nb</pre>
    <p><img src="/beacon.png" onerror="window.ran = true"><script>window.ran = true</script>
    <a href="javascript:alert(1)">Bad</a> <a href="https://example.com/">good</a> <ins>new</ins></p></article>`,
    ...['heading2 Wrecks', 'body Loose italic(words)', 'body nested', 'body after', 'body Ship', 'body Year'],
    ...['body Ada', 'body too', 'body 1889', 'quote One', 'quote Two', '***', 'number Top', 'bullet> Inner'],
    ...['number Last', 'body a<hardBreak>b', 'body Bad link(good) new'],
  ],
  Word: [
    `<html><head><style>p.MsoNormal {margin: 0}</style></head><body><!--StartFragment-->
    <p class=MsoNormal>Plain\n<b>bold</b><o:p></o:p></p>
    <p style='mso-list:l0 level1 lfo1'><![if !supportLists]><span><span style='mso-list:Ignore'>1.<span>&nbsp;
    </span></span></span><![endif]>Rope</p>
    <p style='mso-list:l0 level2 lfo1'><![if !supportLists]><span style='mso-list:Ignore'>o</span><![endif]>Tar</p>
    <!--EndFragment--></body></html>`,
    ...['body Plain bold(bold)', 'number Rope', 'bullet> Tar'],
  ],
  'Google Docs': [
    `<b style="font-weight:normal" id="docs-internal-guid-1"><p><span style="font-weight:400">Thin </span><span
    style="font-weight:700;font-style:italic">thick</span></p><ul><li aria-level="1"><p><span>Net</span></p></li>
    <li aria-level="2"><p><span style="text-decoration:line-through">Pot</span></p></li></ul></b><br
    class="Apple-interchange-newline">`,
    ...['body Thin italic(bold(thick))', 'bullet Net', 'bullet> strike(Pot)'],
  ],
}

test('pasted pages are flattened without losing a word, running script or fetching anything', async (t) => {
  const note = await desk.note('', ada)
  const fetched = []
  ada.on('request', (request) => request.url().includes('beacon') && fetched.push(request.url()))
  await prose(ada).click()
  for (const [source, [html, ...expected]] of Object.entries(pastes)) {
    await clipboard(ada, 'paste', { 'text/html': html })
    t.deepEqual(await outline(note, ada), expected, source)
    await keys(ada, '{Mod+a}')
    await clipboard(ada, 'paste', await clipboard(ada, 'cut'))
    t.deepEqual(await outline(note, ada), expected, 'and the same after cutting and pasting it all')
    await keys(ada, '{Mod+a}{Backspace}')
  }
  t.deepEqual([fetched, await ada.evaluate(() => window.ran)], [[], undefined])
})

test('a note link opens its note, and an address pasted over words links them', async (t) => {
  const note = await desk.note('She walked to the quay.\n\nDown at [[Harbour]].', ada)
  await place(ada, 'quay', { select: true })
  await clipboard(ada, 'paste', { 'text/plain': 'https://example.com/quay' })
  t.deepEqual(await outline(note, ada), [
    'body She walked to the link(quay).',
    'body Down at noteLink(Harbour).',
  ])
  await prose(ada).getByText('Harbour').click()
  await heading(ada, 'Harbour').waitFor()
  await becomes(t, () => paragraphs(ada), ['Tar and salt.'])
})

test('a scene break can be deleted by key, or by someone else while the cursor is at it', async (t) => {
  const note = await desk.note('One\n\n* * *\n\nTwo\n\n* * *\n\nThree', ada)
  await place(ada, 'One')
  await keys(ada, '{Delete}')
  t.deepEqual(await outline(note, ada), ['body One', 'body Two', '***', 'body Three'])

  await prose(ada).locator('hr').click()
  await story.send({ type: 'text.write', note: note.id, where: 'replace', text: 'All new' })
  await becomes(t, () => paragraphs(ada), ['All new'])
  await typeAfter(ada, 'new', '!')
  t.deepEqual(await outline(note, ada), ['body All new!'])
})
