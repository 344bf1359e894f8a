insert into {table} (stream, type, payload) values ($1, 'ItemAdded', jsonb_build_object('item', $2::int, 'quantity', 1))
