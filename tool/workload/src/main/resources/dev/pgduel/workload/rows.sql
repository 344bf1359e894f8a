\set id random(1, 19001)
select * from {table} where id >= :id order by id limit 1000;
