-- 2.1% of the calls.
-- customer.id is new in every call.
-- customer.email is new in every call.
begin;
insert into customer (email,name,preferences,version,id) values (:new_customer_email,:name_6,:preferences_2,:version_16,:new_customer_id);
commit;
