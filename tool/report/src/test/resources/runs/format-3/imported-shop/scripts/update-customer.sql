-- 3.0% of the calls.
-- The update of customer takes the version that the transaction has read.
begin;
\set read_customer_version 0
select c1_0.id,c1_0.email,c1_0.name,c1_0.preferences,c1_0.version from customer c1_0 where c1_0.id=:customer_id_6 \aset read_customer_
\set next_version_7 :read_customer_version + 1
update customer set email=:email,name=:name_5,preferences=:preferences,version=:next_version_7 where id=:customer_id_6 and version=:read_customer_version;
commit;
