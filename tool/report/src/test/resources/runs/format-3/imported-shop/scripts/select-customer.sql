-- 15.0% of the calls.
begin read only;
select c1_0.id,c1_0.email,c1_0.name,c1_0.preferences,c1_0.version from customer c1_0 where c1_0.id=:customer_id_2;
commit;
