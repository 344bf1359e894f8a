package com.example.shop;

import com.example.shop.Entities.Customer;
import com.example.shop.Entities.Product;
import com.example.shop.Entities.Purchase;
import com.example.shop.Entities.Shipment;
import java.util.List;
import java.util.UUID;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.config.EnableJpaRepositories;

/** An ordinary Spring Data JPA service, which knows nothing of pgduel. */
@SpringBootApplication(proxyBeanMethods = false)
@EnableJpaRepositories(considerNestedRepositories = true)
public class Shop {
    interface Customers extends JpaRepository<Customer, UUID> {}

    interface Products extends JpaRepository<Product, Long> {}

    interface Purchases extends JpaRepository<Purchase, Long> {
        List<Purchase> findTop5ByCustomerIdOrderByPlacedAtDesc(UUID customer);
    }

    interface Shipments extends JpaRepository<Shipment, Long> {}

    public static void main(String... arguments) {
        SpringApplication.run(Shop.class, arguments);
    }
}
