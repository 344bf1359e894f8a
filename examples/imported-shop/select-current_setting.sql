-- 0.0% of the calls.
select current_setting(:value);
