-- A product page. A few products get most of the views.
\set product random_zipfian(1, :products, 1.1)
select id, name, price, stock from pgduel_order_service.products where id = :product;
