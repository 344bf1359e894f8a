-- The best sellers among 2,000 orders: rare, and far slower than the rest.
-- It holds up the calls behind it too. Together they stay well under 1%, where they would make the p99 of the mix jump.
\set first random(1, 98000)
select product, sum(quantity * price) as revenue
from pgduel_order_service.order_lines
where order_id between :first and :first + 1999
group by product
order by revenue desc, product
limit 10;
