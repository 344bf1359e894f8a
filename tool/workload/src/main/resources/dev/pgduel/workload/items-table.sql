create table {table} (id int primary key, name text, price numeric(10, 2), weight float8, active bool,
                      made timestamptz, token uuid, sold int8) with (fillfactor = 70);
insert into {table}
select n, 'item ' || n, n / 100.0, n * 0.25, n % 2 = 0, timestamptz '2020-01-01 00:00+00' + n * interval '1 minute',
       md5(n::text)::uuid, 0
from generate_series(1, 20000) n;
analyze {table};
