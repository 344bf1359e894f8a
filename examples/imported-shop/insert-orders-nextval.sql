-- 0.2% of the calls.
-- orders.id is new in every call.
begin;
select p1_0.id,p1_0.customer_id,p1_0.placed_at,p1_0.status,p1_0.version from orders p1_0 where p1_0.id=:orders_id_4;
\sleep :pause_ms_6 ms
select nextval('orders_seq') \gset new_orders_id_2_
\sleep :pause_ms_7 ms
insert into orders (customer_id,placed_at,status,version,id) values (:customer_id_3,:placed_at_2,:status_2,:version_2,:new_orders_id_2_nextval);
insert into order_line (order_id,product_id,quantity) values (:new_orders_id_2_nextval,:product_id_3,:quantity_2)
RETURNING *;
\sleep :pause_ms_8 ms
commit;
