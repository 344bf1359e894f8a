-- 0.1% of the calls.
-- The new shipment.id is passed on to the statements that follow.
-- parcel.id is new in every call.
begin;
select p1_0.id,p1_0.customer_id,p1_0.placed_at,p1_0.status,p1_0.version from orders p1_0 where p1_0.id=:orders_id_7;
insert into shipment (address,order_id) values (:address_2,:orders_id_7)
RETURNING * \gset new_shipment_2_
insert into parcel (grams,shipment_id,id) values (:grams_4,:new_shipment_2_id,:new_parcel_id_4);
\if :parcel_count_2 >= 2
  insert into parcel (grams,shipment_id,id) values (:grams_5,:new_shipment_2_id,:new_parcel_id_5);
\endif
\if :parcel_count_2 >= 3
  insert into parcel (grams,shipment_id,id) values (:grams_6,:new_shipment_2_id,:new_parcel_id_6);
\endif
commit;
