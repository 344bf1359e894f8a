package dev.pgduel.logimport.traffic;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The role of a statement in its session. */
enum Role {
    BEGIN,
    COMMIT,
    ROLLBACK,
    /** It makes a savepoint, releases one, or rolls back to one. */
    SAVEPOINT,
    /** It changes settings, which may be the driver's or the service's. */
    SETTING,
    /** A check of the connection or a look-up in the catalogue, as drivers and pools send them. */
    OWN,
    WORK;

    private static final String SET_CONFIG =
            "(pg_catalog\\.)?set_config ?\\( ?\\?(::text)? ?, ?\\?(::text)? ?, ?\\? ?\\)( as \\w+)?";

    private static final List<Map.Entry<Pattern, Role>> FORMS = List.of(
            form(BEGIN, "(begin|start transaction)\\b.*"),
            form(COMMIT, "(commit|end)( work| transaction)?( and( no)? chain)?|prepare transaction.*"),
            form(ROLLBACK, "(rollback|abort)( work| transaction)?( and( no)? chain)?"),
            form(SAVEPOINT, "(savepoint|release|rollback( work| transaction)? to) .*"),
            form(OWN, "(show|deallocate|unlisten|discard(?! all)) .*|set transaction read write"),
            form(
                    OWN,
                    "select ((pg_catalog\\.)?version ?\\(\\)|current_(schema|database|catalog|user)s?( ?\\(.?\\))?)( as \\w+)?"),
            form(WORK, "set (local |session )?(transaction|constraints) .*"),
            form(SETTING, "(set|reset) .*|discard all|select " + SET_CONFIG + "(?: ?, ?" + SET_CONFIG + "){0,50}"));

    private static final Pattern VALIDATION = Pattern.compile("select (\\?|current_setting ?\\(\\?\\))( as \\w+)?");
    private static final Pattern RELATION = Pattern.compile("\\b(?:from|join) ([\\w.\"]++)(?! ?\\()");

    /** PostgreSQL's own tables and views. A service's table may have a name that starts with pg_ too. */
    private static final Pattern CATALOGUE = Pattern.compile(
            "(pg_catalog|information_schema)\\..*|pg_(am|attrdef|attribute|authid|class|collation|constraint|database|depend"
                    + "|description|enum|extension|index|indexes|inherits|locks|matviews|namespace|opclass|prepared_\\w+|proc|range|roles"
                    + "|sequences?|settings|stat_\\w+|statio_\\w+|stats|tables|tablespace|timezone_names|trigger|type|user|views)");

    private static Map.Entry<Pattern, Role> form(Role role, String words) {
        return Map.entry(Pattern.compile(words), role);
    }

    /** Takes the words of a {@link Shape}. */
    static Role of(String words, boolean hasParameters) {
        return FORMS.stream()
                .filter(form -> form.getKey().matcher(words).matches())
                .map(Map.Entry::getValue)
                .findFirst()
                .orElseGet(() -> (!hasParameters && VALIDATION.matcher(words).matches()) || readsOnlyTheCatalogue(words)
                        ? OWN
                        : WORK);
    }

    private static boolean readsOnlyTheCatalogue(String words) {
        if (!words.startsWith("select") || !(words.contains("pg_") || words.contains("information_schema"))) {
            return false;
        }
        List<String> relations = RELATION.matcher(words)
                .results()
                .map(found -> found.group(1).replace("\"", ""))
                .toList();
        return !relations.isEmpty() && relations.stream().allMatch(CATALOGUE.asMatchPredicate());
    }
}
