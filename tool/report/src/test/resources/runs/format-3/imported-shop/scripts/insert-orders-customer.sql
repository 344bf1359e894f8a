-- 0.2% of the calls.
-- orders.id is new in every call.
-- The update of product takes the version that the transaction has read.
begin;
select c1_0.id,c1_0.email,c1_0.name,c1_0.preferences,c1_0.version from customer c1_0 where c1_0.id=:customer_id_8;
\set read_product_5_version 0
select p1_0.id,p1_0.name,p1_0.price,p1_0.sold,p1_0.version from product p1_0 where p1_0.id=:product_id_7 \aset read_product_5_
\if :product_count_2 >= 2
  \set read_product_6_version 0
  select p1_0.id,p1_0.name,p1_0.price,p1_0.sold,p1_0.version from product p1_0 where p1_0.id=:product_id_8 \aset read_product_6_
\endif
\if :product_count_2 >= 3
  \set read_product_7_version 0
  select p1_0.id,p1_0.name,p1_0.price,p1_0.sold,p1_0.version from product p1_0 where p1_0.id=:product_id_9 \aset read_product_7_
\endif
\if :product_count_2 >= 4
  \set read_product_8_version 0
  select p1_0.id,p1_0.name,p1_0.price,p1_0.sold,p1_0.version from product p1_0 where p1_0.id=:product_id_10 \aset read_product_8_
\endif
select nextval('orders_seq') \gset new_orders_id_2_
insert into orders (customer_id,placed_at,status,version,id) values (:customer_id_8,:placed_at_4,:status_4,:version_17,:new_orders_id_2_nextval);
insert into order_line (order_id,product_id,quantity) values (:new_orders_id_2_nextval,:product_id_7,:quantity_5)
RETURNING *;
\if :product_count_2 >= 2
  insert into order_line (order_id,product_id,quantity) values (:new_orders_id_2_nextval,:product_id_8,:quantity_6)
RETURNING *;
\endif
\if :product_count_2 >= 3
  insert into order_line (order_id,product_id,quantity) values (:new_orders_id_2_nextval,:product_id_9,:quantity_7)
RETURNING *;
\endif
\if :product_count_2 >= 4
  insert into order_line (order_id,product_id,quantity) values (:new_orders_id_2_nextval,:product_id_10,:quantity_8)
RETURNING *;
\endif
\set next_version_8 :read_product_5_version + 1
update product set name=:name_7,price=:price_5,sold=:sold_5,version=:next_version_8 where id=:product_id_7 and version=:read_product_5_version;
\if :product_count_2 >= 2
  \set next_version_9 :read_product_6_version + 1
  update product set name=:name_8,price=:price_6,sold=:sold_6,version=:next_version_9 where id=:product_id_8 and version=:read_product_6_version;
\endif
\if :product_count_2 >= 3
  \set next_version_10 :read_product_7_version + 1
  update product set name=:name_9,price=:price_7,sold=:sold_7,version=:next_version_10 where id=:product_id_9 and version=:read_product_7_version;
\endif
\if :product_count_2 >= 4
  \set next_version_11 :read_product_8_version + 1
  update product set name=:name_10,price=:price_8,sold=:sold_8,version=:next_version_11 where id=:product_id_10 and version=:read_product_8_version;
\endif
commit;
