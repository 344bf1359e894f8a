package dev.pgduel.logimport.script;

import dev.pgduel.logimport.traffic.Call;
import dev.pgduel.logimport.traffic.CallableStatements;
import dev.pgduel.logimport.traffic.Logged;
import dev.pgduel.logimport.traffic.Place;
import java.util.List;
import java.util.stream.IntStream;

/** Makes the script for one kind of transaction. It throws {@link BadInputException} with the reason if there can be none. */
public sealed interface Drafter permits Drafter.WithoutServer, Rehearsal {
    /**
     * A finished draft.
     *
     * @param numbers how many keys a call counts out
     */
    record Result(Draft draft, boolean writes, int numbers) {}

    Result of(List<Call> sample, Names taken);

    /** With no server to prove anything, only a literal that stands alone becomes a variable. */
    record WithoutServer(boolean hasMillis) implements Drafter {
        @Override
        public Result of(List<Call> sample, Names taken) {
            Draft draft = Draft.of(
                    CallableStatements.withoutOutParameters(sample).orElse(sample),
                    taken,
                    new Draft.Rules((shape, place) -> place != Place.STANDALONE, hasMillis));
            draft.steps.forEach(WithoutServer::keepDecimals);
            draft.parse();
            return new Result(draft, draft.writes(), 0);
        }

        /** In {@code stock / 2.0} the literal is a numeric, and a parameter in its place would be an integer. */
        private static void keepDecimals(DraftStep step) {
            step.calls.stream()
                    .mapToObj(step::loggedValues)
                    .forEach(values -> IntStream.range(0, values.size())
                            .filter(mark -> step.marks.get(mark).place() < 0
                                    && values.get(mark).stream().anyMatch(WithoutServer::isDecimal))
                            .forEach(mark -> step.casts.put(mark, step.isArray(mark) ? "numeric[]" : "numeric")));
        }

        private static boolean isDecimal(Logged.Value value) {
            return value.written() != null
                    && LikelyType.of(List.of(value.written())).equals("numeric");
        }
    }
}
