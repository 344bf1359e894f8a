\set id random(1, 20000)
select :id as t;
