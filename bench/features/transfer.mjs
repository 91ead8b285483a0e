import { spawnSync } from 'node:child_process'
import { readFileSync, statSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { asWriter, execute, importBook, inkwarden, withoutServer } from './commands.mjs'
import { fixture, rowsThrough, slow } from './timing.mjs'

const once = { ...slow, runs: 1 }
const [cli, http] = [rowsThrough('CLI', once), rowsThrough('HTTP', once)]
const imported = /"words":[1-9]\d{3}/
const kilobytes = /^[1-9]\d{3,}$/

const fileOf = ({ server, name }, extension) => join(server.folder, `${name}.${extension}`)

/** The book as it was brought, without the links and records that the other rows need. */
const plain = fixture(({ server, source }) => importBook(server, source))

async function download(book, format) {
  const { url, cookie } = book.server
  const response = await fetch(`${url}/api/projects/${await plain(book)}/export?format=${format}`, {
    headers: { cookie },
  })
  return Buffer.from(await response.arrayBuffer())
}

const exported = Object.fromEntries(
  ['md', 'docx', 'archive'].map((format) => [
    format,
    fixture(async (book) => {
      writeFileSync(fileOf(book, format), await download(book, format))
      return fileOf(book, format)
    }),
  ]),
)
/** The sample is a folder, so its Markdown stands in for one text file. */
const textOf = (book) => (statSync(book.source).isFile() ? book.source : exported.md(book))

async function upload({ server }, path, route) {
  const [workspace] = (await server.api('/session')).workspaces
  const form = new FormData()
  form.append('file', new Blob([readFileSync(path)]), basename(path))
  return server.upload(`/workspaces/${workspace.id}/imports${route}`, form)
}

async function sizeAfter(book, extension, write) {
  const out = fileOf(book, `out.${extension}`)
  await write(out)
  return statSync(out).size
}

const pandocs = {
  fromDocx: 'Rival: pandoc, .docx to Markdown',
  docx: 'Rival: pandoc, Markdown to .docx',
  epub: 'Rival: pandoc, Markdown to EPUB',
}

/** It uses no database, so it runs once, and on the novel alone. */
const pandoc = (feature, from, extension) =>
  cli(
    feature,
    kilobytes,
    (book, path) => sizeAfter(book, extension, (out) => execute('pandoc', ['--quiet', path, '-o', out])),
    { before: exported[from], whole: true, watched: false, on: 'PGlite' },
  )
const rivals = spawnSync('pandoc', ['--version']).error
  ? []
  : [
      pandoc(pandocs.fromDocx, 'docx', 'md'),
      pandoc(pandocs.docx, 'md', 'docx'),
      pandoc(pandocs.epub, 'md', 'epub'),
    ]

const importing = (what, before, against) =>
  cli(
    `\`import\` ${what}`,
    imported,
    (book, path) => inkwarden(book, ['import', path, '--json', ...asWriter]),
    {
      before,
      against,
    },
  )

const exporting = (format, against) =>
  cli(
    `\`export\` as ${format}`,
    kilobytes,
    (book, id) =>
      sizeAfter(book, format, (out) =>
        inkwarden(book, ['export', id, '--format', format, '--out', out, ...asWriter]),
      ),
    { before: plain, against },
  )

const [importText, exportMarkdown] = [importing('text', textOf), exporting('md', [pandocs.fromDocx])]

export const transfer = [
  importText,
  { ...withoutServer(importText), whole: true },
  importing('.docx', exported.docx, [pandocs.fromDocx]),
  importing('an archive', exported.archive),
  http('Preview an import of text', imported, (book, path) => upload(book, path, '/preview'), {
    before: textOf,
  }),
  http('Import text', imported, (book, path) => upload(book, path, '?own=true'), { before: textOf }),
  exportMarkdown,
  { ...withoutServer(exportMarkdown), whole: true },
  exporting('docx', [pandocs.docx]),
  exporting('epub', [pandocs.epub]),
  exporting('archive'),
  ...['md', 'docx'].map((format) =>
    http(`Export as ${format}`, kilobytes, async (book) => (await download(book, format)).length, {
      before: plain,
    }),
  ),
  ...rivals,
]
