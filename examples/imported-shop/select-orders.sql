-- 30.7% of the calls.
begin read only;
select p1_0.id,p1_0.customer_id,p1_0.placed_at,p1_0.status,p1_0.version from orders p1_0 where p1_0.id=:orders_id;
\sleep :pause_ms_2 ms
select p1_0.id,p1_0.customer_id,p1_0.placed_at,p1_0.status,p1_0.version from orders p1_0 where p1_0.customer_id=:customer_id order by p1_0.placed_at desc fetch first :first rows only;
select l1_0.order_id,l1_0.id,l1_0.product_id,l1_0.quantity from order_line l1_0 where l1_0.order_id=:order_id;
select l1_0.order_id,l1_0.id,l1_0.product_id,l1_0.quantity from order_line l1_0 where l1_0.order_id=:order_id_2;
select l1_0.order_id,l1_0.id,l1_0.product_id,l1_0.quantity from order_line l1_0 where l1_0.order_id=:order_id_3;
select l1_0.order_id,l1_0.id,l1_0.product_id,l1_0.quantity from order_line l1_0 where l1_0.order_id=:order_id_4;
\if :order_line_count >= 5
  select l1_0.order_id,l1_0.id,l1_0.product_id,l1_0.quantity from order_line l1_0 where l1_0.order_id=:order_id_5;
\endif
\sleep :pause_ms_3 ms
commit;
