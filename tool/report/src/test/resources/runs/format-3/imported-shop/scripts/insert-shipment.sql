-- 3.7% of the calls.
-- The new shipment.id is passed on to the statements that follow.
-- parcel.id is new in every call.
-- The update of orders takes the version that the transaction has read.
begin;
\set read_orders_2_version 0
select p1_0.id,p1_0.customer_id,p1_0.placed_at,p1_0.status,p1_0.version from orders p1_0 where p1_0.id=:orders_id_3 \aset read_orders_2_
insert into shipment (address,order_id) values (:address,:orders_id_3)
RETURNING * \gset new_shipment_
insert into parcel (grams,shipment_id,id) values (:grams,:new_shipment_id,:new_parcel_id);
\if :parcel_count >= 2
  insert into parcel (grams,shipment_id,id) values (:grams_2,:new_shipment_id,:new_parcel_id_2);
\endif
\if :parcel_count >= 3
  insert into parcel (grams,shipment_id,id) values (:grams_3,:new_shipment_id,:new_parcel_id_3);
\endif
\set next_version_6 :read_orders_2_version + 1
update orders set customer_id=:customer_id_5,placed_at=:placed_at_3,status=:status_3,version=:next_version_6 where id=:orders_id_3 and version=:read_orders_2_version;
commit;
