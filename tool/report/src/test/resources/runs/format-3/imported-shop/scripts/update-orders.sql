-- 4.8% of the calls.
-- The update of orders takes the version that the transaction has read.
begin;
\set read_orders_version 0
select p1_0.id,p1_0.customer_id,p1_0.placed_at,p1_0.status,p1_0.version from orders p1_0 where p1_0.id=:orders_id_2 \aset read_orders_
\set next_version_5 :read_orders_version + 1
update orders set customer_id=:customer_id_4,placed_at=:placed_at_2,status=:status_2,version=:next_version_5 where id=:orders_id_2 and version=:read_orders_version;
commit;
