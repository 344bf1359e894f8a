-- 60.0% of the calls.
begin read only;
select p1_0.id,p1_0.name,p1_0.price,p1_0.sold,p1_0.version from product p1_0 where p1_0.id=:product_id;
\sleep :pause_ms ms
commit;
