create table {table} (id bigint generated always as identity (cache 1000) primary key, first uuid not null, second uuid not null);
