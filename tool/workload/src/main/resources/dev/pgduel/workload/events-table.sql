create table {table} (position bigint generated always as identity primary key, stream int not null,
                      type text not null, payload jsonb not null, created timestamptz not null default now());
create index on {table} (stream);
