-- 15.3% of the calls.
begin read only;
select p1_0.id,p1_0.customer_id,p1_0.placed_at,p1_0.status,p1_0.version from orders p1_0 where p1_0.customer_id=:customer_id order by p1_0.placed_at desc fetch first :first rows only;
\if :order_line_count >= 1
  select l1_0.order_id,l1_0.id,l1_0.product_id,l1_0.quantity from order_line l1_0 where l1_0.order_id=:order_id;
\endif
\if :order_line_count >= 2
  select l1_0.order_id,l1_0.id,l1_0.product_id,l1_0.quantity from order_line l1_0 where l1_0.order_id=:order_id_2;
\endif
\if :order_line_count >= 3
  select l1_0.order_id,l1_0.id,l1_0.product_id,l1_0.quantity from order_line l1_0 where l1_0.order_id=:order_id_3;
\endif
\if :order_line_count >= 4
  select l1_0.order_id,l1_0.id,l1_0.product_id,l1_0.quantity from order_line l1_0 where l1_0.order_id=:order_id_4;
\endif
\if :order_line_count >= 5
  select l1_0.order_id,l1_0.id,l1_0.product_id,l1_0.quantity from order_line l1_0 where l1_0.order_id=:order_id_5;
\endif
commit;
