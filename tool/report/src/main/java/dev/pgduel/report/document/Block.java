package dev.pgduel.report.document;

/** A part of a report's section. */
public sealed interface Block permits Table, Chart, Flame, Block.Code {
    boolean isEmpty();

    /** Text to be copied as it stands. */
    record Code(String text) implements Block {
        @Override
        public boolean isEmpty() {
            return text.isBlank();
        }
    }
}
