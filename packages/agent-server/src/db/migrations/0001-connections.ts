/** The first migration's tables for outside clients. db/connection-tables.ts describes the columns. */
export const connectionTables = `
create table connections (
  id uuid primary key, hash text not null unique, user_id uuid not null references users on delete cascade,
  project_id uuid not null references projects on delete cascade, name text not null, mode text not null,
  created_at timestamptz not null default now()
);
`
