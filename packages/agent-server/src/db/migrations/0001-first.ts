import { connectionTables } from './0001-connections.js'

/** The statements of the first migration. db/tables.ts describes the columns. */
export const statements: string[] = `
create table secrets (name text primary key, value text not null);

create unlogged table if not exists rate_counts (
  hash text primary key, used float8 not null, ends_at timestamptz not null
);
create table users (
  id uuid primary key, email text not null unique, name text not null, password_hash text,
  created_at timestamptz not null default now()
);
create table sessions (
  hash text primary key, user_id uuid not null references users on delete cascade, expires_at timestamptz not null,
  address text, created_at timestamptz not null default now()
);
create table workspaces (
  id uuid primary key, name text not null, ai_enabled boolean not null default false,
  plan text not null default 'free', storage_quota bigint
);
create table memberships (
  workspace_id uuid not null references workspaces on delete cascade,
  user_id uuid not null references users on delete cascade,
  role text not null, primary key (user_id, workspace_id)
);
create table projects (
  id uuid primary key, workspace_id uuid not null references workspaces on delete cascade, title text not null,
  ai_enabled boolean not null default false, revision integer not null default 0,
  branching_enabled boolean not null default false, title_trusted boolean not null default true,
  created_at timestamptz not null default now()
);
create index on projects (workspace_id);
create table guests (
  project_id uuid not null references projects on delete cascade,
  user_id uuid not null references users on delete cascade,
  role text not null, primary key (user_id, project_id)
);
create table invitations (
  hash text primary key, project_id uuid not null references projects on delete cascade, role text not null,
  invited_by uuid not null references users on delete cascade, expires_at timestamptz not null
);
${connectionTables}
create table model_settings (
  user_id uuid not null references users on delete cascade, purpose text not null default 'text',
  provider text not null, settings json not null, sealed_key text, primary key (user_id, purpose)
);
create table usage (
  id bigint generated always as identity primary key, user_id uuid not null references users on delete cascade,
  workspace_id uuid not null references workspaces on delete cascade, run_id uuid unique, model text not null,
  source text not null, input_tokens integer not null, output_tokens integer not null, credits integer not null,
  images integer, created_at timestamptz not null default now()
);
create index on usage (workspace_id, created_at);
create index on usage (user_id, created_at);

create table branches (
  project_id uuid not null references projects on delete cascade, id text not null, name text not null,
  fork_revision integer, state text not null, epoch text not null, merge_card uuid, primary key (project_id, id)
);
create table records (
  project_id uuid not null, branch_id text not null, id text not null, data json, revision integer not null,
  primary key (project_id, branch_id, id), foreign key (project_id, branch_id) references branches on delete cascade
);
create index on records (project_id, branch_id, revision);
create table record_bases (
  project_id uuid not null references projects on delete cascade, id text not null, data json,
  revision integer not null, replaced_at integer not null, primary key (project_id, id, revision)
);
create table text_updates (
  project_id uuid not null, branch_id text not null, note_id text not null, revision integer not null,
  data bytea not null, words integer not null, primary key (project_id, branch_id, note_id, revision),
  foreign key (project_id, branch_id) references branches on delete cascade
);
create index on text_updates (project_id, branch_id, revision);
create table checkpoints (
  id uuid primary key, position bigint generated always as identity, project_id uuid not null,
  branch_id text not null, name json not null, revision integer not null, records json not null, cards json not null,
  created_at timestamptz not null default now(),
  foreign key (project_id, branch_id) references branches on delete cascade
);
create index on checkpoints (project_id, branch_id);
create table versions (
  id uuid primary key, project_id uuid not null, branch_id text not null, note_id text not null,
  title text not null, kind text not null, run_id uuid, blocks json not null, words integer not null,
  bytes integer not null, created_at timestamptz not null default clock_timestamp(),
  foreign key (project_id, branch_id) references branches on delete cascade
);
create index on versions (project_id, note_id, created_at);

create table asset_data (
  project_id uuid not null references projects on delete cascade, hash text not null, media_type text not null,
  bytes integer not null, data bytea not null, primary key (project_id, hash)
);

create table jobs (
  id uuid primary key, project_id uuid not null, branch_id text not null,
  user_id uuid not null references users on delete cascade, kind text not null, title json not null,
  request json not null, mode text not null, state text not null, problem json, exposure json not null,
  version integer not null default 0, updated_at timestamptz not null default clock_timestamp(),
  foreign key (project_id, branch_id) references branches on delete cascade
);
create index on jobs (project_id, updated_at);
create index on jobs (state) where state in ('running', 'pausing');
create table job_steps (
  id uuid primary key, job_id uuid not null references jobs on delete cascade,
  position bigint generated always as identity, turn integer, kind text not null, title json not null,
  instruction json not null, data json, state text not null, answer json,
  checkpoint_id uuid references checkpoints on delete set null
);
create index on job_steps (job_id);
create index on job_steps (checkpoint_id) where checkpoint_id is not null;

create table chats (
  id uuid primary key, project_id uuid not null references projects on delete cascade,
  user_id uuid not null references users on delete cascade, title json not null, horizon text, exposure json,
  updated_at timestamptz not null default now()
);
create index on chats (project_id, user_id);
create table runs (
  id uuid primary key, position bigint generated always as identity, project_id uuid not null,
  branch_id text not null, chat_id uuid references chats on delete set null,
  user_id uuid not null references users on delete cascade,
  connection_id uuid references connections on delete set null, mode text not null, model text not null,
  step_id uuid references job_steps on delete set null,
  place text not null, state text not null, error json, attempt integer not null default 1,
  steps integer not null default 0, calls integer not null default 0, input_tokens integer not null default 0,
  output_tokens integer not null default 0, event_count integer not null default 0,
  event_characters integer not null default 0, request json not null,
  progress json not null, active_at timestamptz not null default now(),
  created_at timestamptz not null default now(),
  foreign key (project_id, branch_id) references branches on delete cascade
);
create index on runs (chat_id, position);
create index on runs (step_id) where step_id is not null;
create index on runs (connection_id, position) where connection_id is not null;
create table run_events (
  run_id uuid not null references runs on delete cascade, position integer not null, event json not null,
  primary key (run_id, position)
);
create table run_sources (
  run_id uuid not null references runs on delete cascade, record_id text not null, quoted boolean not null,
  primary key (run_id, record_id, quoted)
);

create table cards (
  id uuid primary key, position bigint generated always as identity, project_id uuid not null,
  branch_id text not null, user_id uuid not null references users, run_id uuid references runs on delete cascade,
  step integer, key text, state text not null, problem json, operations json not null,
  created_at timestamptz not null default now(), unique (project_id, key),
  foreign key (project_id, branch_id) references branches on delete cascade
);
create index on cards (run_id);
create table entries (
  id text primary key, card_id uuid not null references cards on delete cascade,
  follows uuid references cards on delete set null, revision integer not null, turn integer not null,
  summary json not null, action text not null, effects json not null, undone_with text
);
create index on entries (card_id);
create index on entries (follows) where follows is not null
`.split(';')
