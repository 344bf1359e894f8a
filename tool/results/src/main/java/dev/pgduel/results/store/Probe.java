package dev.pgduel.results.store;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** A figure that is read once a second beside a sustained load. In JSON it is written in lower case with hyphens. */
public enum Probe {
    GC_PAUSES("JVM: GC pauses", "%"),
    CLIENT_CPU("Client: CPU", "cores"),
    HEAP("JVM: heap after the last GC", "MB"),
    SERVER_IDLE("Server: time waiting for the client", "%"),
    SERVER_RUNNING("Server: time running", "%"),
    SERVER_ON_DISK("Server: time waiting for its disk", "%"),
    SERVER_BLOCKED("Server: time in locks and other waits", "%"),
    SERVER_CPU("Server: CPU", "cores"),
    WAL("Server: WAL", "MB/s"),
    CHECKPOINTING("Server: time in a checkpoint", "%"),
    AUTOVACUUM("Server: autovacuum", "workers"),
    DATA("Server: database size", "MB"),
    OTHER_CPU("Machine: CPU in other programs", "cores"),
    IOWAIT("Machine: iowait", "%"),
    STEAL("Machine: steal", "%"),
    DIRTY("Machine: dirty pages", "MB"),
    TEMPERATURE("Machine: hottest sensor", "\u00b0C"),
    WRITE_LATENCY("Disk: write latency", "ms"),
    QUEUE("Disk: queue", "requests"),
    WRITTEN("Disk: writes", "MB/s"),
    FREE("Disk: free space", "MB"),
    PROBES_CPU("Probes: own CPU", "cores");

    private final String title;
    private final String unit;

    Probe(String title, String unit) {
        this.title = title;
        this.unit = unit;
    }

    public String title() {
        return title;
    }

    public String unit() {
        return unit;
    }

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
