\set id random(1, 20000)
select * from {table} where id = :id;
