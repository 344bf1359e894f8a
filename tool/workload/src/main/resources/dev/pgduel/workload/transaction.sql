\set id random(1, 20000)
begin;
select id, name, price from {table} where id = :id;
update {table} set sold = sold + 1 where id = :id;
select id, name, price from {table} where id = :id;
commit;
