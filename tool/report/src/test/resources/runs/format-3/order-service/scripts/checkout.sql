-- Places an order. Its line needs the id that the order has just been given.
\set customer random(1, :customers)
\set product random(1, :products)
\set quantity random_exponential(1, 5, 3)
begin;
insert into pgduel_order_service.orders (customer, reference) values (:customer, :reference) returning id \gset order_
update pgduel_order_service.products set stock = stock - :quantity where id = :product returning price \gset
insert into pgduel_order_service.order_lines values (:order_id, :product, :quantity, :price);
commit;
