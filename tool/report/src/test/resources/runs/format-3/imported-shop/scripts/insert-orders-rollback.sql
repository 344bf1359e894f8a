-- 0.2% of the calls.
-- orders.id is new in every call.
-- The update of product takes the version that the transaction has read.
\set new_orders_id_3 (1 + abs(:random_seed % 1000000)) * 1000000000000 + :call_number * :keys_per_call + 0
begin;
select c1_0.id,c1_0.email,c1_0.name,c1_0.preferences,c1_0.version from customer c1_0 where c1_0.id=:customer_id_9;
\set read_product_9_version 0
select p1_0.id,p1_0.name,p1_0.price,p1_0.sold,p1_0.version from product p1_0 where p1_0.id=:product_id_11 \aset read_product_9_
\set read_product_10_version 0
select p1_0.id,p1_0.name,p1_0.price,p1_0.sold,p1_0.version from product p1_0 where p1_0.id=:product_id_12 \aset read_product_10_
\if :product_count_3 >= 3
  \set read_product_11_version 0
  select p1_0.id,p1_0.name,p1_0.price,p1_0.sold,p1_0.version from product p1_0 where p1_0.id=:product_id_13 \aset read_product_11_
\endif
\if :product_count_3 >= 4
  select p1_0.id,p1_0.name,p1_0.price,p1_0.sold,p1_0.version from product p1_0 where p1_0.id=:product_id_14;
\endif
insert into orders (customer_id,placed_at,status,version,id) values (:customer_id_9,:placed_at_5,:status_5,:version_26,:new_orders_id_3);
insert into order_line (order_id,product_id,quantity) values (:new_orders_id_3,:product_id_11,:quantity_9)
RETURNING *;
insert into order_line (order_id,product_id,quantity) values (:new_orders_id_3,:product_id_12,:quantity_10)
RETURNING *;
\if :product_count_3 >= 3
  insert into order_line (order_id,product_id,quantity) values (:new_orders_id_3,:product_id_13,:quantity_11)
RETURNING *;
\endif
\if :product_count_3 >= 4
  insert into order_line (order_id,product_id,quantity) values (:new_orders_id_3,:product_id_14,:quantity_12)
RETURNING *;
\endif
\set next_version_12 :read_product_9_version + 1
update product set name=:name_11,price=:price_9,sold=:sold_9,version=:next_version_12 where id=:product_id_11 and version=:read_product_9_version;
\if :product_count_4 >= 2
  \set next_version_13 :read_product_10_version + 1
  update product set name=:name_12,price=:price_10,sold=:sold_10,version=:next_version_13 where id=:product_id_12 and version=:read_product_10_version;
\endif
\if :product_count_4 >= 3
  \set next_version_14 :read_product_11_version + 1
  update product set name=:name_13,price=:price_11,sold=:sold_11,version=:next_version_14 where id=:product_id_13 and version=:read_product_11_version;
\endif
rollback;
