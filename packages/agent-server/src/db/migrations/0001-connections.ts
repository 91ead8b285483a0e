/** The first migration's tables for outside clients. db/connection-tables.ts describes the columns. */
export const connectionTables = `
create table connections (
  id uuid primary key, user_id uuid not null references users on delete cascade, name text not null,
  mode text not null, client_hash text, resource text, created_at timestamptz not null default now(),
  used_at timestamptz, revoked_at timestamptz
);
create index on connections (user_id);
create table connection_projects (
  connection_id uuid not null references connections on delete cascade,
  project_id uuid not null references projects on delete cascade, chat_id uuid not null,
  primary key (connection_id, project_id)
);
create table connection_tokens (
  hash text primary key, connection_id uuid not null references connections on delete cascade, kind text not null,
  expires_at timestamptz, spent boolean not null default false, challenge text, redirect_uri text
);
create index on connection_tokens (connection_id);
`
