-- 10.6% of the calls.
-- orders.id is new in every call.
-- The update of product takes the version that the transaction has read.
\set new_orders_id (1 + abs(:random_seed % 1000000)) * 1000000000000 + :call_number * :keys_per_call + 0
begin;
select c1_0.id,c1_0.email,c1_0.name,c1_0.preferences,c1_0.version from customer c1_0 where c1_0.id=:customer_id_3;
\set read_product_version 0
select p1_0.id,p1_0.name,p1_0.price,p1_0.sold,p1_0.version from product p1_0 where p1_0.id=:product_id_3 \aset read_product_
\if :product_count >= 2
  \set read_product_2_version 0
  select p1_0.id,p1_0.name,p1_0.price,p1_0.sold,p1_0.version from product p1_0 where p1_0.id=:product_id_4 \aset read_product_2_
\endif
\if :product_count >= 3
  \set read_product_3_version 0
  select p1_0.id,p1_0.name,p1_0.price,p1_0.sold,p1_0.version from product p1_0 where p1_0.id=:product_id_5 \aset read_product_3_
\endif
\if :product_count >= 4
  \set read_product_4_version 0
  select p1_0.id,p1_0.name,p1_0.price,p1_0.sold,p1_0.version from product p1_0 where p1_0.id=:product_id_6 \aset read_product_4_
\endif
insert into orders (customer_id,placed_at,status,version,id) values (:customer_id_3,:placed_at,:status,:version,:new_orders_id);
insert into order_line (order_id,product_id,quantity) values (:new_orders_id,:product_id_3,:quantity)
RETURNING *;
\if :product_count >= 2
  insert into order_line (order_id,product_id,quantity) values (:new_orders_id,:product_id_4,:quantity_2)
RETURNING *;
\endif
\if :product_count >= 3
  insert into order_line (order_id,product_id,quantity) values (:new_orders_id,:product_id_5,:quantity_3)
RETURNING *;
\endif
\if :product_count >= 4
  insert into order_line (order_id,product_id,quantity) values (:new_orders_id,:product_id_6,:quantity_4)
RETURNING *;
\endif
\set next_version :read_product_version + 1
update product set name=:name,price=:price,sold=:sold,version=:next_version where id=:product_id_3 and version=:read_product_version;
\if :product_count >= 2
  \set next_version_2 :read_product_2_version + 1
  update product set name=:name_2,price=:price_2,sold=:sold_2,version=:next_version_2 where id=:product_id_4 and version=:read_product_2_version;
\endif
\if :product_count >= 3
  \set next_version_3 :read_product_3_version + 1
  update product set name=:name_3,price=:price_3,sold=:sold_3,version=:next_version_3 where id=:product_id_5 and version=:read_product_3_version;
\endif
\if :product_count >= 4
  \set next_version_4 :read_product_4_version + 1
  update product set name=:name_4,price=:price_4,sold=:sold_4,version=:next_version_4 where id=:product_id_6 and version=:read_product_4_version;
\endif
commit;
