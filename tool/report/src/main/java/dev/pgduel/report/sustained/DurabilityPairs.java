package dev.pgduel.report.sustained;

import dev.pgduel.results.diagnosis.Diagnosis;
import dev.pgduel.results.store.Durability;
import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.text.Numbers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Sets each MongoDB leg beside the PostgreSQL leg that promises the same. */
final class DurabilityPairs {
    private DurabilityPairs() {}

    /** A sentence for each pair, or none for a run without MongoDB. */
    static List<String> of(Manifest manifest, Diagnosis diagnosis) {
        List<String> sentences = new ArrayList<>();
        for (Durability promise : Durability.values()) {
            leg(diagnosis, promise.mongoLeg())
                    .ifPresent(
                            mongo -> leg(
                                            diagnosis,
                                            promise.postgresLeg(
                                                    diagnosis.legs().get(0).contender()))
                                    .ifPresent(
                                            postgres -> sentences.add(
                                                    (promise == Durability.SYNCED
                                                                    ? "Synced before the reply: "
                                                                    : "Acknowledged from memory: ")
                                                            + "PostgreSQL wrote "
                                                            + Numbers.rounded(postgres.perSecond())
                                                            + " rows a second, and MongoDB "
                                                            + Numbers.rounded(mongo.perSecond()) + ". "
                                                            + (promise == Durability.SYNCED
                                                                    ? "A crash loses no acknowledged row of either."
                                                                    : "With default settings, a crash can lose the last 600 ms of PostgreSQL's rows, and the last 100 ms of MongoDB's."))));
        }
        if (!sentences.isEmpty()) {
            Map<String, String> settings =
                    manifest.server() == null ? Map.of() : manifest.server().settings();
            if ("off".equals(settings.get("fsync")) || "off".equals(settings.get("synchronous_commit"))) {
                sentences.set(
                        0,
                        "This PostgreSQL has fsync or synchronous_commit off, so its plain load cannot be set beside MongoDB's j:true.");
            }
            sentences.add("Each load ran once, one after another, so a small gap may be the machine's drift.");
        }
        return sentences;
    }

    private static Optional<Diagnosis.LegFigures> leg(Diagnosis diagnosis, String label) {
        return diagnosis.legs().stream()
                .filter(leg -> leg.finished() && leg.contender().equals(label))
                .findFirst();
    }
}
