import { randomUUID } from 'node:crypto'
import { existsSync } from 'node:fs'
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises'
import pg from 'pg'
import { openDatabase } from '#src/db/database.js'
import { optimiseLate } from '#src/db/pglite-tiering.js'

optimiseLate()

/**
 * A fresh, migrated database: PGlite in memory or, when DATABASE_URL is set, a throwaway database on that server.
 * The latter has a `url`, and closing it drops it.
 */
export async function testDatabase() {
  repeatOnPostgres()
  if (!process.env.DATABASE_URL) return embeddedDatabase()
  const { url, drop } = await emptyPostgres()
  const database = await openDatabase({ url })
  return { ...database, url, close: () => database.close().then(drop) }
}

export async function embeddedDatabase() {
  return openDatabase({ memory: true, snapshot: await emptyCluster() })
}

/** scripts/test.js looks for this line, and runs the file again with DATABASE_URL set. */
export function repeatOnPostgres() {
  console.log('# on a test database')
}

/** A database with no tables on the DATABASE_URL server. */
export async function emptyPostgres() {
  const name = `inkwarden_test_${randomUUID().replaceAll('-', '')}`
  await administer(`create database ${name}`)
  const url = new URL(process.env.DATABASE_URL)
  url.pathname = name
  return { url: url.href, drop: () => administer(`drop database if exists ${name} with (force)`) }
}

/** Runs a statement on the DATABASE_URL server, outside any test's database. */
export async function administer(statement) {
  const client = new pg.Client(process.env.DATABASE_URL)
  await client.connect()
  await client.query(statement).finally(() => client.end())
}

/** Most of PGlite's first start is initdb, so its result is kept until the next install. */
async function emptyCluster() {
  const cache = new URL('../../../../node_modules/.cache/inkwarden/', import.meta.url)
  const file = new URL('empty-cluster.tar', cache)
  if (!existsSync(file)) {
    const { PGlite } = await import('@electric-sql/pglite')
    const pglite = await PGlite.create()
    const draft = new URL(randomUUID(), cache)
    await mkdir(cache, { recursive: true })
    await writeFile(draft, (await pglite.dumpDataDir('none')).stream())
    await pglite.close()
    await rename(draft, file)
  }
  return new Blob([await readFile(file)])
}
