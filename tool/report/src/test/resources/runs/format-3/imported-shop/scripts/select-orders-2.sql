-- 0.2% of the calls.
begin;
select p1_0.id,p1_0.customer_id,p1_0.placed_at,p1_0.status,p1_0.version from orders p1_0 where p1_0.id=:orders_id_6;
commit;
