package dev.pgduel.runner.service;

import dev.pgduel.api.Database;
import dev.pgduel.runner.run.Run;
import dev.pgduel.runner.scenario.Scenario;
import dev.pgduel.runner.server.RunServer;
import dev.pgduel.runner.server.SetUp;

/** A run's server as services use it. On a private one the set-up fills a template, of which each JVM gets a copy. */
final class ServiceServer implements AutoCloseable {
    private final RunServer server;
    private final boolean isPrivate;
    private final SetUp setUp;

    ServiceServer(Run run, Scenario scenario) {
        server = new RunServer(run, scenario, false);
        isPrivate = server.postgres().own() != null;
        Database database = server.access().database();
        setUp = new SetUp(
                scenario.workload(),
                isPrivate ? database.withName(ServiceDatabase.TEMPLATE) : database,
                isPrivate,
                isPrivate ? null : run.folder(),
                run::say);
        try {
            if (isPrivate) {
                ServiceDatabase.execute(database, "create database " + ServiceDatabase.TEMPLATE);
            }
            setUp.before(() -> database);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    RunServer server() {
        return server;
    }

    /** Makes the database for one JVM, which it reaches at the given address. */
    ServiceDatabase newDatabase(Database way) {
        return new ServiceDatabase(server.access().database(), way, isPrivate);
    }

    @Override
    public void close() {
        try {
            setUp.close();
        } finally {
            server.close();
        }
    }
}
