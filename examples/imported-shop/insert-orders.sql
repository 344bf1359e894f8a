-- 9.1% of the calls.
-- orders.id is new in every call.
\set new_orders_id (1 + abs(:random_seed % 1000000)) * 1000000000000 + :call_number * :keys_per_call + 0
begin;
select p1_0.id,p1_0.customer_id,p1_0.placed_at,p1_0.status,p1_0.version from orders p1_0 where p1_0.id=:orders_id_2;
\sleep :pause_ms_4 ms
insert into orders (customer_id,placed_at,status,version,id) values (:customer_id_2,:placed_at,:status,:version,:new_orders_id);
insert into order_line (order_id,product_id,quantity) values (:new_orders_id,:product_id_2,:quantity)
RETURNING *;
\sleep :pause_ms_5 ms
commit;
