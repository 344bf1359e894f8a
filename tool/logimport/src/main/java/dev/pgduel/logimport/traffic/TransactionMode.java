package dev.pgduel.logimport.traffic;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a BEGIN can say about its transaction. Settings can say the same, but {@code set_config} comes too late to change a
 * transaction that has begun. So a script has these settings in its BEGIN.
 *
 * @param isolation the level in lower case, or empty for the server's default
 */
record TransactionMode(String isolation, boolean isReadOnly, boolean isDeferrable) {
    private static final Pattern SETTING = Pattern.compile("(default_)?transaction_(isolation|read_only|deferrable)");
    private static final Pattern ISOLATION =
            Pattern.compile("isolation level (serializable|repeatable read|read (un)?committed)");

    static boolean isSetBy(String setting) {
        return SETTING.matcher(setting).matches();
    }

    /** The mode that a session's settings give to a plain BEGIN. */
    static TransactionMode defaultOf(Map<String, String> settings) {
        TransactionMode mode = new TransactionMode("", false, false);
        for (Map.Entry<String, String> setting : settings.entrySet()) {
            mode = isSetBy(setting.getKey()) ? mode.with(setting.getKey(), setting.getValue()) : mode;
        }
        // Pools set this level, which is PostgreSQL's default, to undo another.
        return mode.isolation.equals("read committed") ? mode.with("isolation", null) : mode;
    }

    /** The modes that the words of a statement name, as changes to the settings whose names start with a prefix. */
    static List<SettingChange> namedIn(String words, String prefix) {
        List<SettingChange> changes = new ArrayList<>();
        Matcher level = ISOLATION.matcher(words);
        if (level.find()) {
            changes.add(new SettingChange(prefix + "isolation", level.group(1), false));
        }
        if (words.contains("read only") || words.contains("read write")) {
            changes.add(new SettingChange(prefix + "read_only", String.valueOf(words.contains("read only")), false));
        }
        if (words.contains("deferrable")) {
            changes.add(
                    new SettingChange(prefix + "deferrable", String.valueOf(!words.contains("not deferrable")), false));
        }
        return changes;
    }

    /** Returns this mode, with what the words of a BEGIN or a SET TRANSACTION change. */
    TransactionMode with(String words) {
        TransactionMode mode = this;
        for (SettingChange change : namedIn(words, "")) {
            mode = mode.with(change.name(), change.value());
        }
        return mode;
    }

    TransactionMode with(String setting, @Nullable String value) {
        return new TransactionMode(
                !setting.endsWith("isolation") ? isolation : value == null ? "" : value.toLowerCase(Locale.ROOT),
                setting.endsWith("read_only") ? SettingChange.isTrue(value) : isReadOnly,
                setting.endsWith("deferrable") ? SettingChange.isTrue(value) : isDeferrable);
    }

    /** The BEGIN in a standard form. */
    String begin() {
        return "begin" + (isolation.isEmpty() ? "" : " isolation level " + isolation)
                + (isReadOnly ? " read only" : "")
                + (isDeferrable ? " deferrable" : "");
    }
}
