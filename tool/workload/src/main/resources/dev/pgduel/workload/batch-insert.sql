insert into {table} (first, second) values ($1, $2)
