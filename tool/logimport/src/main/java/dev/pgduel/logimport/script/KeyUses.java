package dev.pgduel.logimport.script;

import static java.util.stream.Collectors.toSet;

import dev.pgduel.api.Sql;
import dev.pgduel.logimport.traffic.Shape;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Decides whether a new key may take the place of a logged one.
 *
 * <p>A key that is only stored, and only compared for equality, is a mere name for a row, and any other name does the same
 * work. Once its size matters, as in {@code id <= ?}, another value selects other rows. That can also happen later, when a
 * write reads the stored key back in a subquery. So every use in the transaction must be of the first kind, and no write
 * in the whole log may read a table that the key is stored in.
 */
final class KeyUses {
    /** A write of one table that takes its values from nowhere else. */
    private static final Pattern PLAIN_WRITE =
            Pattern.compile("(insert into|update|delete from) (?!.*\\b(select|table|using|(?<!distinct )from)\\b).*");

    private static final Pattern BEFORE_ITEM = Pattern.compile("[(,]\\s*$");
    private static final Pattern BEFORE_EQUAL = Pattern.compile("(?i)([^<>!]=|\\bin\\s*\\()\\s*$");
    private static final Pattern AFTER_VALUE = Pattern.compile("(::\\w+)?\\s*([,)\\w]|$)");

    /** The names in all those writes that are not plain, in the form of {@link Shape.Action#subject}. */
    private final Set<String> readByWrites;

    /** Takes all the statements that a scenario may come to hold. */
    KeyUses(Collection<Shape> statements) {
        readByWrites = statements.stream()
                .filter(shape -> shape.action().writes() && !isPlain(shape))
                .flatMap(shape -> Sql.tokens(shape.words).stream())
                .map(token -> new Shape.Action("", token).subject())
                .collect(toSet());
    }

    private static boolean isPlain(Shape shape) {
        return PLAIN_WRITE.matcher(shape.words).matches();
    }

    /** Whether all of these steps use a variable only as the name of a row. */
    boolean isOnlyAName(Variable key, List<DraftStep> steps) {
        return steps.stream()
                .allMatch(step -> IntStream.range(0, step.variables.size())
                        .filter(mark -> step.variables.get(mark).equals(key))
                        .allMatch(mark -> isOnlyAName(step, mark)));
    }

    private boolean isOnlyAName(DraftStep step, int mark) {
        String[] pieces = step.sql.split(DraftStep.MARK, -1);
        if (!AFTER_VALUE.matcher(pieces[mark + 1]).lookingAt()) {
            return false;
        }
        if (!step.action.writes()) {
            return BEFORE_EQUAL.matcher(pieces[mark]).find();
        }
        if (!isPlain(step.shape)) {
            return false;
        }
        if (step.marks.get(mark).inWhere()) {
            return Equalities.of(step.sql).containsValue(mark);
        }
        Pattern beforeStored = step.marks.get(mark).place() >= 0 ? BEFORE_ITEM : BEFORE_EQUAL;
        return beforeStored.matcher(pieces[mark]).find() && !readByWrites.contains(step.action.subject());
    }
}
