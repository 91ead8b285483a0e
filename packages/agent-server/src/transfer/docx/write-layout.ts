import { xml, type Content, type Markup } from '../markup.js'

/* Standard manuscript format: 12 point, double spaced, indented paragraphs, each chapter on a new page. */

export const wordNamespaces = xml`xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"${' '}
  xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"${' '}
  xmlns:w14="http://schemas.microsoft.com/office/word/2010/wordml"${' '}
  xmlns:w15="http://schemas.microsoft.com/office/word/2012/wordml"${' '}
  xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" mc:Ignorable="w14 w15"`

/** Word has nine levels of headings and of lists. */
export const levels = [0, 1, 2, 3, 4, 5, 6, 7, 8]

const single = xml`<w:spacing w:line="240" w:lineRule="auto"/>`
const centred = xml`<w:jc w:val="center"/>`

function paragraphStyle(id: string, name: string, paragraph: Content, run?: Markup, next = id): Markup {
  return xml`<w:style w:type="paragraph" w:styleId="${id}">
    <w:name w:val="${name}"/><w:basedOn w:val="Normal"/><w:next w:val="${next}"/><w:qFormat/>
    <w:pPr>${paragraph}</w:pPr><w:rPr>${run}</w:rPr>
  </w:style>`
}

const characterStyle = (id: string, name: string, run: Markup): Markup =>
  xml`<w:style w:type="character" w:styleId="${id}"><w:name w:val="${name}"/><w:rPr>${run}</w:rPr></w:style>`

/** Headings down to `chapterLevel` open a page. */
export function styles(chapterLevel: number): Markup {
  const heading = (at: number): Markup => {
    const opensPage = at < chapterLevel
    const paragraph = xml`<w:keepNext/>${opensPage && xml`<w:pageBreakBefore/>`}
      <w:spacing w:before="${opensPage ? 2160 : 240}" w:after="${opensPage ? 480 : 0}"/>
      ${centred}<w:outlineLvl w:val="${at}"/>`
    const size = !opensPage ? 24 : at < chapterLevel - 1 ? 32 : 28
    return paragraphStyle(
      `Heading${at + 1}`,
      `heading ${at + 1}`,
      paragraph,
      xml`<w:b/><w:sz w:val="${size}"/>`,
      'FirstParagraph',
    )
  }
  return xml`<w:styles ${wordNamespaces}>
    <w:docDefaults>
      <w:rPrDefault><w:rPr>
        <w:rFonts w:ascii="Times New Roman" w:hAnsi="Times New Roman" w:cs="Times New Roman"/>
        <w:sz w:val="24"/><w:szCs w:val="24"/>
      </w:rPr></w:rPrDefault>
      <w:pPrDefault><w:pPr><w:spacing w:after="0" w:line="480" w:lineRule="auto"/></w:pPr></w:pPrDefault>
    </w:docDefaults>
    <w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/><w:qFormat/></w:style>
    ${paragraphStyle('BodyText', 'Body Text', xml`<w:ind w:firstLine="720"/>`)}
    ${paragraphStyle('FirstParagraph', 'First Paragraph', undefined, undefined, 'BodyText')}
    ${paragraphStyle('Title', 'Title', xml`<w:spacing w:before="4320" w:after="480"/>${centred}`, xml`<w:sz w:val="44"/>`)}
    ${levels.map(heading)}
    ${paragraphStyle('Quote', 'Quote', xml`<w:ind w:left="720" w:right="720"/>`)}
    ${paragraphStyle('ListParagraph', 'List Paragraph', undefined)}
    ${paragraphStyle('SceneBreak', 'Scene Break', xml`<w:keepNext/>${centred}`, undefined, 'FirstParagraph')}
    ${paragraphStyle('Header', 'header', xml`${single}<w:jc w:val="right"/>`)}
    ${paragraphStyle('FootnoteText', 'footnote text', single, xml`<w:sz w:val="20"/>`)}
    ${paragraphStyle('CommentText', 'annotation text', single, xml`<w:sz w:val="20"/>`)}
    ${characterStyle('FootnoteReference', 'footnote reference', xml`<w:vertAlign w:val="superscript"/>`)}
    ${characterStyle('Hyperlink', 'Hyperlink', xml`<w:color w:val="1F4E79"/><w:u w:val="single"/>`)}
  </w:styles>`
}

export const bulletList = 1

/** Each numbered list follows `bulletList` with an id of its own, so that it counts from one. */
export function numbering(numberedLists: number): Markup {
  const definition = (id: number, format: string): Markup =>
    xml`<w:abstractNum w:abstractNumId="${id}">${levels.map(
      (depth) => xml`<w:lvl w:ilvl="${depth}">
        <w:start w:val="1"/><w:numFmt w:val="${format}"/>
        <w:lvlText w:val="${format === 'bullet' ? '•' : `%${depth + 1}.`}"/>
        <w:pPr><w:ind w:left="${720 * (depth + 1)}" w:hanging="360"/></w:pPr>
      </w:lvl>`,
    )}</w:abstractNum>`
  const restart = xml`<w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride>`
  return xml`<w:numbering ${wordNamespaces}>
    ${definition(0, 'bullet')}${definition(1, 'decimal')}
    <w:num w:numId="${bulletList}"><w:abstractNumId w:val="0"/></w:num>
    ${Array.from({ length: numberedLists }, (_, at) => xml`<w:num w:numId="${bulletList + at + 1}"><w:abstractNumId w:val="1"/>${restart}</w:num>`)}
  </w:numbering>`
}

export const header = (title: string): Markup => xml`<w:hdr ${wordNamespaces}><w:p>
  <w:pPr><w:pStyle w:val="Header"/></w:pPr>
  <w:r><w:t xml:space="preserve">${title} / </w:t></w:r>
  <w:fldSimple w:instr="PAGE"><w:r><w:t>1</w:t></w:r></w:fldSimple>
</w:p></w:hdr>`

/** US Letter with margins of an inch, and no header on the title page. */
export const page = xml`<w:sectPr>
  <w:headerReference w:type="default" r:id="header"/>
  <w:pgSz w:w="12240" w:h="15840"/>
  <w:pgMar w:top="1440" w:right="1440" w:bottom="1440" w:left="1440" w:header="720" w:footer="720" w:gutter="0"/>
  <w:titlePg/>
</w:sectPr>`

/** Without the mode, Word opens the file as one from 2007, which has no replies to comments. */
export const settings = xml`<w:settings ${wordNamespaces}>
  <w:footnotePr><w:footnote w:id="-1"/><w:footnote w:id="0"/></w:footnotePr>
  <w:compat>
    <w:compatSetting w:name="compatibilityMode" w:uri="http://schemas.microsoft.com/office/word" w:val="15"/>
  </w:compat>
</w:settings>`

export const footnoteSeparators = xml`
  <w:footnote w:type="separator" w:id="-1"><w:p><w:pPr>${single}</w:pPr><w:r><w:separator/></w:r></w:p></w:footnote>
  <w:footnote w:type="continuationSeparator" w:id="0">
    <w:p><w:pPr>${single}</w:pPr><w:r><w:continuationSeparator/></w:r></w:p>
  </w:footnote>`
