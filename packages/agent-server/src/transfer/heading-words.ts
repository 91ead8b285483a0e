/*
 * The words that books head their divisions with. All are folded (lower case, no accents), and each string
 * is a list of regular expressions, separated by spaces.
 */

export interface Language {
  chapter: string
  part: string
  /** One, two, three and so on, in order. */
  counting?: string
  /** Every other word that a number can be spelled with, ordinals included. `~` is any ending. */
  numbers?: string
}

export const languages: Language[] = [
  {
    chapter: 'chapter chap\\.? ch\\.? stave canto episode letter adventure',
    part: 'book part volume vol\\.? act',
    counting: `one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
      seventeen eighteen nineteen twenty`,
    numbers: `first second third fifth eighth ninth twelfth last final (?:four|six|seven|ten|eleven)th
      (?:thir|four|fif|six|seven|eigh|nine)teenth (?:twen|thir|for|fif|six|seven|eigh|nine)t(?:y|ieth) hundred(?:th)?`,
  },
  {
    chapter: 'chapitre',
    part: 'livre partie tome',
    counting: `un deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze seize dix-sept
      dix-huit dix-neuf vingt`,
    numbers: 'premiere? seconde? derniere? ~ieme vingts trente quarante cinquante soixante cent',
  },
  {
    chapter: 'kapitel capitel',
    part: 'buch teil theil band',
    counting: `eins zwei drei vier funf sechs sieben acht neun zehn elf zwolf dreizehn vierzehn funfzehn sechzehn
      siebzehn achtzehn neunzehn zwanzig`,
    numbers: `(?:ers|zwei|drit|vier|funf|sechs|sieb|sieben|ach|neun|elf|zwolf|letz)te[rs]? ~zehnte[rs]?
      ~(?:zig|ssig|hundert)(?:ste[rs]?)?`,
  },
  {
    chapter: 'capitulo',
    part: 'libro parte tomo',
    counting: `uno dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce quince dieciseis
      diecisiete dieciocho diecinueve veinte`,
    numbers: `(?:primer|segund|tercer|cuart|quint|sext|septim|octav|noven|ultim)[oa]? ~decim~ ~gesim~ veinti~
      treinta ~enta cien`,
  },
  {
    chapter: 'capitolo',
    part: 'libro parte',
    counting: `uno due tre quattro cinque sei sette otto nove dieci undici dodici tredici quattordici quindici
      sedici diciassette diciotto diciannove venti`,
    numbers:
      '(?:prim|second|terz|quart|quint|sest|settim|ottav|non|ultim)[oa] decim~ ~esim[oa] vent~ trent~ ~anta~',
  },
  {
    chapter: 'capitulo',
    part: 'livro parte',
    counting: `um dois tres quatro cinco seis sete oito nove dez onze doze treze catorze quinze dezesseis dezessete
      dezoito dezenove vinte`,
    numbers:
      '(?:primeir|segund|terceir|quart|quint|sext|setim|oitav|non|decim|ultim)[oa] ~gesim~ trinta ~enta',
  },
  {
    chapter: 'hoofdstuk',
    part: 'boek deel',
    counting: 'een twee drie vier vijf zes zeven acht negen tien elf twaalf',
    numbers:
      '(?:eers|achts|laats)te (?:twee|der|vier|vijf|zes|zeven|negen|elf|twaalf)de ~tien(?:de)? ~tig(?:ste)?',
  },
  {
    chapter: 'глава розділ',
    part: 'книга часть частина том',
    numbers: `(?:перв|перш|втор|друг|трет|четверт|пят|шест|шост|седьм|сьом|восьм|девят|десят|последн)(?:ая|ыи|ои|ии|ья|а|я)
      ~дцат~ сорок~ ~десят~ один два три`,
  },
  {
    chapter: 'rozdzial',
    part: 'ksiega czesc tom',
    numbers:
      '(?:pierwsz|drug|trzec|czwart|piat|szost|siodm|osm|dziewiat|ostatn)(?:y|i|a|ia) ~nast[ya] ~dziest[ya] ~dziesiat[ya]',
  },
  {
    chapter: 'kapitel kapitlet kapittel',
    part: 'bok boken bog del delen',
    numbers:
      '(?:forst|andr|tredj|fjard|fjerd|femt|sjatt|sjett|sjund|syvend)[ae] anden andet ~[oe]nde ett en to tva tre',
  },
  {
    chapter:
      'kapitola capitolul fejezet luku bolum poglavlje κεφαλαιο bab chuong capitol caput פרק الفصل فصل अध्याय บทที่',
    part: 'cast kniha partea resz osa kitap kisim μεροσ βιβλιο bagian phan liber חלק الجزء भाग',
  },
]

/** Chapters that have a name in place of a number. */
export const namedChapters = `prologue prolog prologo proloog prelude пролог προλογοσ interlude intermezzo интерлюдия
  序章 楔子 序幕 引子 プロローグ 프롤로그 番外`

export const epilogues =
  'epilogue epilog epilogo epiloog эпилог епілог επιλογοσ 终章 終章 尾声 尾聲 エピローグ 에필로그'

export const contents = `(?:table.of.)?contents table(?:.des.matieres)? sommaire inhalt(?:sverzeichnis)? indice sumario
  inhoud(?:sopgave)? innehall spis.tresci оглавление содержание 目录 目錄 目次 목차`

/** What a book has before and after its story. */
export const matter = `(?:front|back).matter (?:author.s.|translator.s.|editor.s.)(?:preface|notes?) preface(?:.to.the.~.edition)?
  foreword introduction dedication epigraph copyright title.page acknowledge?ments? afterword appendix(?:.\\w{1,3})?
  notes footnotes endnotes glossary bibliography about.the.author transcriber.s.notes? dramatis.personae
  avant-propos postface remerciements vorwort vorrede nachwort danksagung anhang prefacio agradecimientos prefazione
  ringraziamenti voorwoord предисловие послесловие примечания 前言 序言 后记 後記 まえがき あとがき`
