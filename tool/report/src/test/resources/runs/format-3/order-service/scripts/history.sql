-- A customer's latest orders.
\set customer random(1, :customers)
select o.id, o.placed, l.product, l.quantity, l.price
from pgduel_order_service.orders o
join pgduel_order_service.order_lines l on l.order_id = o.id
where o.customer = :customer
order by o.id desc, l.product
limit 5;
