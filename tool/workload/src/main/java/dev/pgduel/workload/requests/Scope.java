package dev.pgduel.workload.requests;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.pgduel.api.BadInputException;
import dev.pgduel.results.text.Numbers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Replaces the variables of a file that have one value for the whole run, and notes what the others stand for.
 *
 * <p>Of several things with one name, a {@code --param} wins. Then come a script's latest {@code set} above, the file's own
 * constant, and the environment. A reply's value is left in the text as {@code {{#0}}}, numbered for each request.
 */
final class Scope {
    private static final int DEEPEST = 20;
    private static final Pattern FROM_PROCESS = Pattern.compile("\\$(?:processEnv\\s+|env\\.)(%?)([\\w.-]+)");
    private static final Pattern FROM_DOTENV = Pattern.compile("\\$dotenv\\s+(%?)([\\w.-]+)");
    private static final Pattern FROM_REPLY =
            Pattern.compile("([^.\\s]+)\\.response\\.(?:headers\\.(.+)|body(?:\\.(?:\\*|\\$(.*)|(.+)))?)");

    /** The values that were read from outside the file, any of which may be a secret. */
    final Set<String> secrets = new HashSet<>();

    /** The values of replies that the current request uses. */
    final List<ReplyValue> used = new ArrayList<>();

    private final Path file;
    private final Blocks blocks;
    private final Set<String> params;
    private final Environment environment;
    private final List<Handlers.Assignment> assignments;
    private int start;

    Scope(Path file, Blocks blocks, Set<String> params, Environment environment) {
        this.file = file;
        this.blocks = blocks;
        this.params = params;
        this.environment = environment;
        assignments = blocks.requests.stream()
                .flatMap(request -> Handlers.of(request).stream())
                .toList();
    }

    /** Moves on to a request. */
    void enter(Block request) {
        start = request.start().number();
        used.clear();
    }

    /** Replaces what has a fixed value, and leaves the rest. A value may itself hold variables. */
    String expand(Block.Line line) {
        String text = line.text();
        for (int depth = 0; depth < DEEPEST; depth++) {
            StringBuilder expanded = new StringBuilder();
            Matcher found = Request.VARIABLE.matcher(text);
            while (found.find()) {
                found.appendReplacement(
                        expanded,
                        Matcher.quoteReplacement(
                                value(found.group(1), line.number()).orElse(found.group())));
                if (expanded.length() > RequestFile.MOST_MEGABYTES << 20) {
                    throw mistake(
                            line.number(),
                            "with its variables this is over the limit of " + RequestFile.MOST_MEGABYTES
                                    + " MB. Shorten them.");
                }
            }
            if (text.contentEquals(found.appendTail(expanded))) {
                return text;
            }
            text = expanded.toString();
        }
        throw mistake(
                line.number(),
                "a variable here is defined by itself, or by over " + DEEPEST
                        + " others in a row. Give it a plain value.");
    }

    /** Expands a line, and refuses a variable that nothing will give a value to. */
    String known(Block.Line line) {
        String text = expand(line);
        Matcher found = Pattern.compile("\\{\\{\\s*+([^{}\\n]{1,200}?)\\s*+}}|\\{\\{\\s*+(\\$\\w+)")
                .matcher(text);
        while (found.find()) {
            String name = requireNonNullElse(found.group(1), found.group(2));
            if (!params.contains(name)
                    && !isUsed(name)
                    && (found.group(1) == null || DynamicValues.named(name).isEmpty())) {
                throw mistake(line.number(), whyUnknown(name));
            }
        }
        return text;
    }

    private boolean isUsed(String name) {
        return name.matches("#\\d{1,4}") && Integer.parseInt(name.substring(1)) < used.size();
    }

    /** Whether a variable has a value in an environment that was not chosen. */
    boolean needsEnvironment(String name) {
        return !environment.having(name).isEmpty();
    }

    private String whyUnknown(String name) {
        String advice =
                "Name it in a --param, as in --param id=int:1..1000, or give it a fixed value in a line such as @id = 7 or in http-client.private.env.json.";
        if (name.startsWith("$auth.")) {
            return "pgduel cannot log in through OAuth. Put a token in place of this variable, as in {{$processEnv TOKEN}}.";
        }
        if (FROM_PROCESS.matcher(name).matches()) {
            return "{{" + name + "}} has no value. Set that environment variable.";
        }
        if (FROM_DOTENV.matcher(name).matches()) {
            return "{{" + name + "}} has no value. Put it into a file .env beside this one.";
        }
        if (name.startsWith("$")) {
            // Its arguments may hold a secret.
            return "pgduel does not know the variable " + name.replaceFirst("[\\s(].*", "")
                    + " in this form. Write {{id}} in its place. " + advice;
        }
        if (needsEnvironment(name)) {
            return "{{" + name + "}} has no value. Choose its environment with --env "
                    + Numbers.list(environment.having(name), "or") + ".";
        }
        return "{{" + name + "}} has no value. "
                + (assignments.stream().anyMatch(each -> each.name().equals(name))
                        ? "Move the request that sets it above this one."
                        : advice);
    }

    private Optional<String> value(String name, int line) {
        if (params.contains(name)) {
            return Optional.empty();
        }
        List<Handlers.Assignment> sets = assignments.stream()
                .filter(each -> each.name().equals(name) && each.from() <= start)
                .toList();
        if (!sets.isEmpty()) {
            return Optional.of(assigned(sets));
        }
        List<Block.Line> constants = blocks.constants.stream()
                .filter(each -> each.name().equals(name))
                .map(Block.Constant::value)
                .toList();
        return constants.stream()
                .filter(each -> each.number() < start)
                .reduce((earlier, later) -> later)
                .or(() -> constants.stream().findFirst())
                .map(Block.Line::text)
                .or(() -> fromOutside(name))
                .or(() -> fromReply(name, line));
    }

    private String assigned(List<Handlers.Assignment> sets) {
        Handlers.Assignment last = sets.get(sets.size() - 1);
        return Handlers.outcome(sets)
                .orElseThrow(() -> mistake(
                        last.line(),
                        "pgduel runs no JavaScript, so it cannot tell what this sets " + last.name()
                                + " to. Set it once in this handler, before any if, to response.body.PATH or response.headers.valueOf(\"NAME\")."
                                + " Write that out with no fallback, and join any plain text on with +."
                                + " For a value that is not in the reply, remove the call, and give a --param or a line @"
                                + last.name() + " = VALUE."))
                .stream()
                .map(piece -> piece.value() == null ? piece.text() : use(piece.value()))
                .collect(joining());
    }

    private Optional<String> fromOutside(String name) {
        Matcher process = FROM_PROCESS.matcher(name);
        Matcher dotenv = FROM_DOTENV.matcher(name);
        Optional<String> value = process.matches()
                ? key(process).map(System::getenv)
                : dotenv.matches() ? key(dotenv).flatMap(this::fromDotenv) : environment.value(name);
        value.filter(text -> process.matches() || text.length() >= Request.SHORTEST_SECRET)
                .ifPresent(secrets::add);
        return value;
    }

    /** With a percent sign, the environment's variable of that name holds the key. */
    private Optional<String> key(MatchResult written) {
        return written.group(1).isEmpty() ? Optional.of(written.group(2)) : environment.value(written.group(2));
    }

    private Optional<String> fromDotenv(String key) {
        Path dotenv = file.resolveSibling(".env");
        return Pattern.compile("(?m)^\\s*(?:export\\s+)?" + Pattern.quote(key) + "\\s*=[ \t]*(['\"]?)(.*?)\\1[ \t]*$")
                .matcher(Files.isRegularFile(dotenv) ? RequestFile.text(dotenv) : "")
                .results()
                .findFirst()
                .map(found -> found.group(2));
    }

    private Optional<String> fromReply(String name, int line) {
        Matcher reference = FROM_REPLY.matcher(name);
        if (!reference.matches()) {
            return Optional.empty();
        }
        int source = blocks.requests.stream()
                .filter(each -> each.start().number() < start
                        && each.tags().containsKey("name")
                        && each.tags().get("name").text().strip().equals(reference.group(1)))
                .map(each -> each.start().number())
                .reduce((earlier, later) -> later)
                .orElseThrow(() -> mistake(
                        line,
                        "no request above this one has the line # @name " + reference.group(1)
                                + ". Give one that name, or move it up."));
        if (reference.group(2) != null) {
            return Optional.of(use(new ReplyValue(source, reference.group(2), "")));
        }
        String path =
                reference.group(4) != null ? "." + reference.group(4) : requireNonNullElse(reference.group(3), "");
        return Optional.of(use(ReplyValue.ofBody(source, path.replaceFirst("^\\.\\[", "["))
                .orElseThrow(() -> mistake(
                        line, "pgduel follows only a plain path into JSON. Write one such as $.items[0].id."))));
    }

    private String use(ReplyValue value) {
        if (!used.contains(value)) {
            used.add(value);
        }
        return "{{#" + used.indexOf(value) + "}}";
    }

    private BadInputException mistake(int line, String problem) {
        return RequestFile.mistake(file, line, problem);
    }
}
