package dev.pgduel.runner.http;

import dev.pgduel.api.DatabaseException;

/** A request that got no reply, or one with a status that counts as an error. Its text holds nothing from the reply. */
public final class HttpFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final String reason;

    /** The reason is the name under which a run counts such failures, as in {@code status 404}. */
    public HttpFailure(String reason, String detail) {
        super(detail, null, false, false);
        this.reason = reason;
    }

    public boolean isTimeout() {
        return reason.equals(DatabaseException.DEADLINE);
    }

    public String reason() {
        return reason;
    }
}
