-- 15.1% of the calls.
-- An IN list of varying length is sent as one array.
begin read only;
select p1_0.id,p1_0.name,p1_0.price,p1_0.sold,p1_0.version from product p1_0 where p1_0.id = any(:product_id_2);
commit;
