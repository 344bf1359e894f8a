package com.example.shop;

import jakarta.persistence.CascadeType;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.FetchType;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.OneToMany;
import jakarta.persistence.Table;
import jakarta.persistence.Version;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.hibernate.annotations.JdbcTypeCode;
import org.hibernate.type.SqlTypes;

/** The shop's tables, with each kind of key that JPA can make. */
final class Entities {
    private Entities() {}

    enum Status {
        PLACED,
        PAID,
        SHIPPED
    }

    @Entity(name = "Customer")
    static class Customer {
        @Id
        @GeneratedValue(strategy = GenerationType.UUID)
        UUID id;

        String email;
        String name;

        @JdbcTypeCode(SqlTypes.JSON)
        Map<String, Object> preferences;

        @Version
        int version;
    }

    @Entity(name = "Product")
    static class Product {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        Long id;

        String name;
        BigDecimal price;
        int sold;

        @Version
        int version;
    }

    @Entity(name = "Purchase")
    @Table(name = "orders")
    static class Purchase {
        @Id
        @GeneratedValue(strategy = GenerationType.SEQUENCE)
        Long id;

        UUID customerId;

        @Enumerated(EnumType.STRING)
        @JdbcTypeCode(SqlTypes.NAMED_ENUM)
        Status status;

        Instant placedAt;

        @Version
        int version;

        @OneToMany(mappedBy = "order", cascade = CascadeType.PERSIST)
        List<OrderLine> lines = new ArrayList<>();
    }

    @Entity(name = "OrderLine")
    static class OrderLine {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        Long id;

        @ManyToOne(fetch = FetchType.LAZY)
        Purchase order;

        long productId;
        int quantity;
    }

    @Entity(name = "Shipment")
    static class Shipment {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        Long id;

        long orderId;
        String address;

        @OneToMany(mappedBy = "shipment", cascade = CascadeType.PERSIST)
        List<Parcel> parcels = new ArrayList<>();
    }

    @Entity(name = "Parcel")
    static class Parcel {
        @Id
        @GeneratedValue(strategy = GenerationType.UUID)
        UUID id;

        @ManyToOne(fetch = FetchType.LAZY)
        Shipment shipment;

        int grams;
    }
}
