package com.example;

import dev.pgduel.api.Client;
import dev.pgduel.api.Database;
import dev.pgduel.api.Driver;
import dev.pgduel.api.Options;

/** Sends one value through a driver. Its arguments are the driver's name and the database. */
public final class Example {
    private Example() {}

    public static void main(String[] args) {
        Database database = Database.parse(args[1]);
        try (Client client = Driver.named(args[0]).open(database, Options.defaults())) {
            System.out.println(client.echo("hello").toCompletableFuture().join());
        }
    }
}
